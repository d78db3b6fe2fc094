package dev.berth.api;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.berth.engine.Planner;
import dev.berth.engine.failover.Drill;
import dev.berth.engine.failover.Failover;
import dev.berth.engine.failover.Onboarding;
import dev.berth.engine.migration.Migrator;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdicts;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static JavaClasses berth;

  @BeforeAll
  static void importClasses() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    berth =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.berth");
  }

  @Test
  void layersPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("engine")
        .definedBy("dev.berth.engine..")
        .layer("adapters")
        .definedBy("dev.berth.adapters..")
        .layer("api")
        .definedBy("dev.berth.api..")
        .whereLayer("engine")
        .mayNotAccessAnyLayer()
        .whereLayer("adapters")
        .mayOnlyAccessLayers("engine")
        .check(berth);
  }

  @Test
  void frontsReachTheEnginesOperationsOnlyThroughTheUseCases() {
    noClasses()
        .that()
        .resideInAPackage("dev.berth.api..")
        .and()
        .resideOutsideOfPackage("dev.berth.api.app")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(
            Planner.class,
            Rebalancer.class,
            Migrator.class,
            Failover.class,
            Drill.class,
            Onboarding.class)
        .check(berth);
  }

  @Test
  void theUseCasesKnowNoFront() {
    noClasses()
        .that()
        .resideInAPackage("dev.berth.api.app")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("dev.berth.api..", "picocli..")
                .and(not(resideInAPackage("dev.berth.api.app"))))
        .check(berth);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.berth.(*).(*)..").should().beFreeOfCycles().check(berth);
  }

  @Test
  void theEngineKnowsNoFileNetworkOrFormat() {
    noClasses()
        .that()
        .resideInAPackage("dev.berth.engine..")
        // It lists the rules in the engine's own jar.
        .and()
        .doNotHaveFullyQualifiedName("dev.berth.engine.rules.Packaged")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "(java\\.nio\\.(file|channels)|java\\.net\\.http|java\\.sql|com\\.fasterxml|org\\.yaml)\\..*"
                + "|java\\.io\\.(File|RandomAccessFile)\\w*|java\\.net\\.\\w*(Socket|Connection)")
        .check(berth);
  }

  @Test
  void theVerifierSharesNoCodeWithTheSearch() {
    noClasses()
        .that()
        .resideInAPackage("dev.berth.engine.verify..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.berth..")
                .and(
                    not(
                        resideInAnyPackage(
                            "dev.berth.engine.verify..",
                            "dev.berth.engine.model",
                            "dev.berth.engine.verdict",
                            "dev.berth.engine.plan"))))
        .check(berth);
  }

  @ParameterizedTest(name = "{0} uses only {1}")
  @CsvSource({
    "constraint, problem|model|verdict|plan",
    "objective, problem|model",
    "bound, problem|model|verdict",
    "packing, bound",
    "cost, bound|layout|problem|model|verdict|plan"
  })
  void whatTheSearchBuildsOnKnowsNoSearch(String own, String below) {
    noClasses()
        .that()
        .resideInAPackage("dev.berth.engine." + own + "..")
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.berth..")
                .and(not(resideInAPackage("dev.berth.engine.(" + own + "|" + below + ")"))))
        .check(berth);
  }

  @ParameterizedTest(name = "{0} only in {1}")
  @CsvSource({
    "ai.timefold.., dev.berth.engine.(search|constraint)..",
    "org.drools.., dev.berth.engine.rules..",
    "org.kie.., dev.berth.engine.rules..",
    "io.modelcontextprotocol.., dev.berth.api.mcp..",
    "io.fabric8.., dev.berth.adapters.kube..",
    "picocli.., dev.berth.api..",
    "com.github.victools.., dev.berth.api.http..",
    "io.micronaut.., dev.berth.api.http.."
  })
  void eachFrameworkStaysInItsPackage(String framework, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage(home)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(framework)
        .check(berth);
  }

  @Test
  void onlyRuleSessionsBuildRulings() {
    noClasses()
        .that()
        .resideOutsideOfPackages("dev.berth.engine.rules", "dev.berth.engine.verdict")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Rulings.Builder.class, Verdicts.class)
        .check(berth);
  }

  /**
   * The engine's nested classes are exempt, since rules name them, as in {@code Verdict.Spread}.
   */
  @ParameterizedTest
  @CsvSource({"engine, false", "adapters, true", "api, true"})
  void noTwoClassesOfAModuleShareAName(String module, boolean nestedToo) {
    assertThat(
            berth.that(resideInAPackage("dev.berth." + module + "..")).stream()
                .filter(each -> each.isTopLevelClass() || (nestedToo && each.isMemberClass()))
                .filter(each -> !each.getName().matches(".*(package-info|\\.\\$).*"))
                .map(JavaClass::getSimpleName))
        .isNotEmpty()
        .doesNotHaveDuplicates();
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(berth.stream().map(JavaClass::getPackage).distinct())
        .isNotEmpty()
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }
}
