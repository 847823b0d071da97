package dev.bloomery.spring;

import java.util.UUID;

class OnH2Test extends ConfirmingContract {
  private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";

  @Override
  String url() {
    return url;
  }

  @Override
  String caseBlindText() {
    return "varchar_ignorecase(99)";
  }

  @Override
  String exactCollation() {
    return "";
  }
}
