package dev.bloomery;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.bloomery.testing.PackageContract;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ArchitectureTest extends PackageContract {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.bloomery");

  /** The interfaces and values of the public API, with three helpers that only they use. */
  @Override
  protected Set<String> uniformPackages() {
    return Set.of("dev.bloomery");
  }

  /** Every kind writes it, and it reads every kind back. Stored streams fix its package. */
  @Override
  protected Set<String> exemptClasses() {
    return Set.of("dev.bloomery.internal.kind.SerialForm");
  }

  @Test
  void onlyKeysKnowsTheHashLibrary() {
    noClasses()
        .that()
        .doNotBelongToAnyOf(Keys.class)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("com.dynatrace..")
        .check(CLASSES);
  }
}
