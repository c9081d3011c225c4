package haizea.it.project;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import haizea.it.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The arrows of docs/architecture.md. */
class ArchitectureTest {
    private static final int MOST_CLASSES = 20;
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("haizea");

    @Test
    void noPackageDependsOnItselfThroughOthers() {
        slices().matching("haizea.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    /** Each row goes from the lowest layer up. A layer uses none that is named after it. */
    @ParameterizedTest
    @CsvSource({
        "haizea, slottable core formats config enactment server tools",
        "haizea.core, hosts lease placement scheduling accounting simulation",
        "haizea.core.scheduling, settings hosts images search state preemption besteffort reservation repair",
        "haizea.enactment, spi model observe store act disks vms",
        "haizea.server, store engine hosts service api web",
        "haizea.server, store events engine service rpc web"
    })
    void layersUseOnlyThoseBelowThem(String parent, String layers) {
        List<String> packages = Stream.of(layers.split(" "))
                .map(layer -> parent + "." + layer + "..")
                .toList();
        for (int layer = 0; layer < packages.size() - 1; layer++) {
            noClasses()
                    .that()
                    .resideInAPackage(packages.get(layer))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(
                            packages.subList(layer + 1, packages.size()).toArray(String[]::new))
                    .check(PRODUCT);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "sim, enactment libvirt opennebula server",
        "libvirt, sim opennebula server",
        "opennebula, sim libvirt server",
        "server, sim libvirt opennebula",
        "server.http, server.service server.engine server.store server.api server.rpc"
    })
    void adaptersAndTheTransportKnowNoneOfTheirNeighbours(String part, String strangers) {
        noClasses()
                .that()
                .resideInAPackage("haizea." + part + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(Stream.of(strangers.split(" "))
                        .map(other -> "haizea." + other + "..")
                        .toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void theSchedulerHasNoClockAndDoesNoIo() {
        noClasses()
                .that()
                .resideInAnyPackage("haizea.slottable..", "haizea.core..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.io..", "java.nio..", "java.net..", "java.time..")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(PRODUCT);
    }

    @Test
    void noPackageIsTooLargeToSeeAtAGlance() throws IOException {
        try (Stream<Path> files = Files.find(
                Project.ROOT,
                Integer.MAX_VALUE,
                (file, attributes) -> file.toString().matches(".*/src/(main|test)/java/.*/[A-Z]\\w*\\.java"))) {
            assertThat(files.collect(Collectors.groupingBy(Path::getParent, Collectors.counting())))
                    .isNotEmpty()
                    .allSatisfy((folder, classes) ->
                            assertThat(classes).as(folder.toString()).isLessThanOrEqualTo(MOST_CLASSES));
        }
    }
}
