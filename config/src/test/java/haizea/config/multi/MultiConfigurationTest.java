package haizea.config.multi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.fail;

import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.PlacementOptions;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MultiConfigurationTest {
    private static final String ONE_TRACE = "[multi]\ntracefiles: a.lwf\n";
    private static final Recipes.Generator NO_RECIPES = (recipe, seed, trace) -> fail("No test here has a recipe");

    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();

    @BeforeEach
    void writeInputs() throws IOException {
        for (String name : List.of("a.lwf", "b.lwf", "i.lwf", "x.1.lwf", "x.2.lwf", "my trace.lwf")) {
            Files.writeString(folder.resolve(name), "<lease-workload><lease-requests/></lease-workload>");
        }
        Files.writeString(folder.resolve("n.lwfa"), """
                <lease-annotations><attributes><attr name="slack" value="2,5 ; tight"/></attributes></lease-annotations>
                """);
    }

    private List<SweepRun> runs(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("multi.conf"), text);
        return new MultiConfiguration(file, List.of(), null, NO_RECIPES, warnings::add).runs();
    }

    @Test
    void standsForEveryProfileTraceInjectionAndAnnotation() throws IOException {
        List<SweepRun> runs = runs("""
                [multi]
                tracedir: .
                tracefiles: a.lwf b.lwf
                injectionfiles: i.lwf
                annotationfiles: n.lwfa
                skip-no-annotation: yes
                datadir: "/data"
                [common:scheduling]
                backfilling: off
                suspend-rate: 7
                [Easy+SR:scheduling]
                backfilling: aggressive
                [plain:scheduling]
                """);

        assertThat(runs)
                .hasSize(8)
                .map(SweepRun::name)
                .startsWith("Easy+SR_a+n", "Easy+SR_a+i+n")
                .endsWith("plain_b+i+n");
        Configuration first = runs.get(0).configuration();
        assertThat(first.get(Options.BACKFILLING)).isEqualTo(Options.Backfilling.AGGRESSIVE);
        assertThat(first.get(Options.SUSPEND_RATE)).isEqualTo(7);
        assertThat(first.get(Options.TRACEFILE)).isEqualTo(folder.resolve("a.lwf"));
        assertThat(first.get(Options.DATAFILE)).hasToString("/data/Easy+SR_a+n.dat");
        assertThat(first.get(Options.ATTRIBUTES))
                .containsExactly(
                        entry("profile", "Easy+SR"),
                        entry("tracefile", "./a.lwf"),
                        entry("injectfile", "None"),
                        entry("annotationfile", "n.lwfa"),
                        entry("slack", "2,5 ; tight"));
        assertThat(runs.get(7).configuration().get(Options.BACKFILLING)).isEqualTo(Options.Backfilling.OFF);
        assertThat(warnings).isEmpty();
    }

    @Test
    void variesOptionsTheLoadAndEverySeed() throws IOException {
        List<SweepRun> runs = runs(ONE_TRACE + """
                [vary]
                Seed = 1..3
                load: 50 %, 0.9
                simulation.resources: "2 CPU:100" "4 CPU:100,Memory:8"
                """);

        assertThat(runs).hasSize(12);
        assertThat(runs.get(1).name()).isEqualTo("a_offered-load=50pct_resources=2-CPU-100_seed=2");
        Configuration second = runs.get(1).configuration();
        assertThat(second.get(Options.OFFERED_LOAD)).isEqualTo(0.5);
        assertThat(List.of(Options.ARRIVAL_SEED, Options.FAILURE_SEED, PlacementOptions.SEED))
                .allMatch(seed -> second.get(seed) == 2);
        assertThat(runs.get(11).configuration().get(Options.ATTRIBUTES))
                .containsEntry("resources", "4 CPU:100,Memory:8");
    }

    @Test
    void aProfileOverrulesCommonAndDefaultsWhereverTheyStand() throws IOException {
        Configuration config = runs("""
                [DEFAULT]
                resume-rate: 1
                rate-of-disk: 9
                tracefiles: a.lwf
                [P : General]
                suspend-rate: %(rate-of-disk)s
                [Common:scheduling]
                suspend-rate: 2
                resume-rate: 3
                """).get(0).configuration();

        assertThat(config.get(Options.SUSPEND_RATE)).isEqualTo(9);
        assertThat(config.get(Options.RESUME_RATE)).isEqualTo(3);
        assertThat(warnings).singleElement().asString().endsWith(":6: suspend-rate belongs in [scheduling]");
    }

    @Test
    void ownClassesCanBeVariedAndAreFoundFromAnywhere() throws IOException {
        List<SweepRun> runs = runs(ONE_TRACE + """
                [general]
                plugin-path: my\\,jars
                [accounting]
                probes: my.Probe
                [vary]
                policy-admission: accept-all my.Cap(least=1, most=2)
                """);

        assertThat(runs)
                .map(SweepRun::name)
                .containsExactly("a_policy-admission=accept-all", "a_policy-admission=my.Cap-least-1-most-2");
        assertThat(Configuration.of(runs.get(1).options().toText()).get(Options.PLUGIN_PATH))
                .containsExactly(folder.resolve("my,jars"));
        assertThat(warnings).isEmpty();
    }

    @Test
    void filesThatDifferOnlyAfterADotGetDifferentNames() throws IOException {
        assertThat(runs("[multi]\ntracefiles: x.1.lwf, x.2.lwf\n  \"my trace.lwf\""))
                .map(SweepRun::name)
                .containsExactly("x.1", "x.2", "my trace");
    }

    @Test
    void anyFolderSurvivesInAWrittenConfiguration() throws IOException {
        Random random = new Random(1);
        Path file = Files.writeString(folder.resolve("multi.conf"), ONE_TRACE + "annotationfiles: n.lwfa");
        String[] parts = {" ", ";", "%", "(a)s", "#", ":", "=", "[", "]", "\\", ",", "'", "$", "x"};
        for (int round = 0; round < 100; round++) {
            StringBuilder name = new StringBuilder();
            random.ints(8, 0, parts.length).forEach(part -> name.append(parts[part]));
            SweepRun run = new MultiConfiguration(
                            file, List.of(), folder.resolve(name.toString()), NO_RECIPES, warnings::add)
                    .runs()
                    .get(1);
            Configuration read = Configuration.of(run.options().toText());

            assertThat(read.get(Options.DATAFILE)).isEqualTo(folder.resolve(name + "/a+n.dat"));
            assertThat(read.resolved()).isEqualTo(run.configuration().resolved());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            datadirr: x                           | :3: [multi] has no option 'datadirr'; did you mean 'datadir'?
            injectionfiles: no.lwf                | :3: injectionfile is 'no.lwf': no such file
            [p:scheduling]~backfiling: off        | :4: unknown option 'backfiling'; did you mean 'backfilling'?
            [p:scheduling]~backfilling: often     | :4: backfilling is 'often'
            [../p:scheduling]                     | :3: the profile '../p' names files
            [vary]~suspension: all some           | :4: suspension is 'some'
            [vary]~suspend-rate: 12,5 20,5        | :4: suspend-rate has '12,5', which may be one number or two
            [vary]~sed: 1                         | :4: unknown option 'sed'
            [vary]~seed: 1 1                      | two runs would be named 'a_seed=1'
            [vary]~seed: 1..999999999999          | :4: 1..999999999999 must rise
            [vary]~seed: 1..999~least-run: 1..999 | it stands for 998001 runs; the limit is 100000
            """)
    void aMistakeIsNamedWithItsLine(String lines, String message) {
        assertThatThrownBy(() -> runs(ONE_TRACE + lines.replace('~', '\n')))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContaining(message);
    }

    @Test
    void valuesMayBeListedInSeveralWays() {
        for (String list : List.of("1,2,3", "1, 2, 3", "1 2\n3", "1..3", "1 .. 2; 3", "\"1\" '2' 3,")) {
            assertThat(Variation.parse("seed", list, new Place("", 1)).values()).containsExactly("1", "2", "3");
        }
    }
}
