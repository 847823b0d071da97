package dev.bloomery.shop;

import dev.bloomery.guard.LookupGuard;
import dev.bloomery.redis.testing.Await;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** A JPA application whose writers know nothing of its guards. */
@SpringBootApplication(proxyBeanMethods = false)
class Shop {
  static final String SCHEMA =
      """
      create table account (
        id bigint primary key, email varchar(99) unique, code char(8), sponsor_id bigint);
      create function shout() returns trigger language plpgsql
        as 'begin new.email = upper(new.email); return new; end';
      create trigger shouting before insert on account
        for each row when (new.email like 'trigger%') execute function shout();
      insert into account (id, email, code) values (1, 'first', 'first');
      """;

  /** Whether the listener found each account that it heard of. */
  final Map<Long, Boolean> heard = new ConcurrentHashMap<>();

  private final Accounts accounts;

  Shop(Accounts accounts) {
    this.accounts = accounts;
  }

  @EventListener
  void readBack(Account.Saved saved) {
    heard.put(saved.id(), accounts.findById(saved.id()).isPresent());
  }

  static SpringApplicationBuilder on(String url) {
    return new SpringApplicationBuilder(Shop.class)
        .web(WebApplicationType.NONE)
        .properties("spring.config.name=shop", "spring.datasource.url=" + url);
  }

  static ConfigurableApplicationContext start(String url) {
    ConfigurableApplicationContext shop = on(url).run();
    for (LookupGuard<?> guard : shop.getBeansOfType(LookupGuard.class).values()) {
      Await.until("the guard is loaded", () -> guard.status().loaded());
    }
    return shop;
  }
}
