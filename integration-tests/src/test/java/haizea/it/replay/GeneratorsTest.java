package haizea.it.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Price;
import haizea.formats.trace.Annotations;
import haizea.formats.trace.Trace;
import haizea.formats.trace.TraceEntry;
import haizea.it.support.ReplayFolder;
import haizea.it.support.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code haizea-lwf-generate} and {@code haizea-lwf-annotate}. A semicolon in a recipe here is a line's end. */
class GeneratorsTest {
    private static final Path SAMPLES = Path.of("../config/samples").toAbsolutePath();
    private static final Path LOG = SAMPLES.resolve("batch-log.swf");
    private static final String ARRIVALS =
            "[numleases];type: interval;numleases: 4000;distribution: uniform;values: 60;";
    private static final String NODES =
            "[nodes];resources: CPU:100,Memory:512;distribution: uniform;discrete: yes;min: 1;max: 1000;";
    private static final String DURATIONS = "[duration];distribution: uniform;min: 1;max: 1000;";

    @TempDir
    Path folder;

    private Path recipe(String text) throws IOException {
        return Files.writeString(folder.resolve("recipe"), text.replace(';', '\n'));
    }

    private List<LeaseRequest> generate(Path recipe, long seed) {
        Path out = folder.resolve("trace.lwf");
        Terminal.lines("haizea-lwf-generate", "-c", recipe, "-o", out, "--seed", seed);
        return Trace.read(out, Assertions::fail).entries().stream()
                .map(TraceEntry::request)
                .toList();
    }

    private List<LeaseRequest> annotate(Path recipe, Path trace, Object... flags) {
        Path out = folder.resolve("trace.lwfa");
        Terminal.lines("haizea-lwf-annotate", "-c", recipe, "-o", out, flags[0], flags[1]);
        List<TraceEntry> entries = Trace.read(trace, Assertions::fail).entries();
        Annotations.apply(out, entries, Assertions::fail);
        return entries.stream().map(TraceEntry::request).toList();
    }

    private static double mean(List<LeaseRequest> leases, ToLongFunction<LeaseRequest> figure) {
        return leases.stream().mapToLong(figure).average().orElseThrow();
    }

    @Test
    void reservationsTakeTheGivenShareOfTheSite() throws IOException {
        List<LeaseRequest> leases = generate(SAMPLES.resolve("reservations.recipe"), 5);

        double month = 30 * 86_400;
        double taken = leases.size()
                * mean(leases, lease -> lease.nodes().count() * lease.timing().duration());
        assertThat(taken / (144 * month)).isCloseTo(0.2, within(0.001));
        assertThat((double) leases.get(leases.size() - 1).timing().submit()).isCloseTo(month, within(month / 20));
        assertThat(leases).allSatisfy(lease -> {
            assertThat(lease.type()).isEqualTo(LeaseType.ADVANCE_RESERVATION);
            assertThat(lease.preemptible()).isFalse();
            assertThat(lease.timing().start() - lease.timing().submit()).isEqualTo(86_400);
        });
        assertThat(new ReplayFolder(folder)
                        .replay("simulation.resources: in-tracefile")
                        .out())
                .startsWith("Replayed " + leases.size() + " leases on 144 hosts");
    }

    /** The means are those of the formulas, less half a second for rounding down. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            uniform;min: 100;max: 00:05:00                                  | 100 | 299  | 199.5 | 3
            uniform;min: 1m40s;max: 5M                                      | 100 | 299  | 199.5 | 3
            uniform;min: -1m;max: 1m                                        | 1   | 59   | 15.25 | 1
            uniform;min: 1;max: 4;discrete: true                            | 1   | 4    | 2.5   | 0.06
            uniform;values: 10 20 00:01:00                                  | 10  | 60   | 30    | 1.1
            normal;mu: 100;sigma: 20;min: 100;max: 120                      | 100 | 120  | 106.1 | 0.4
            exponential;mu: 1000;min: 1;max: 1000                           | 1   | 1000 | 631.8 | 18
            bounded-pareto;alpha: 1;min: 10;max: 20                         | 10  | 19   | 13.37 | 0.15
            bounded-pareto;alpha: 2;min: 1;max: 2;discrete: yes             | 1   | 2    | 1.156 | 0.02
            bounded-pareto;alpha: 2;min: 1;max: 2;discrete: yes;invert: yes | 1   | 2    | 1.844 | 0.02
            truncated-pareto;alpha: 1;scale: 1;min: 10;max: 20              | 10  | 19   | 11.22 | 0.1
            truncated-pareto;alpha: 1;scale: 1;values: 1 2;invert: yes      | 1   | 2    | 1.917 | 0.015
            """)
    void drawsFromEachDistribution(String distribution, long least, long most, double mean, double error)
            throws IOException {
        List<LeaseRequest> leases = generate(recipe(ARRIVALS + NODES + "[duration];distribution: " + distribution), 1);

        assertThat(leases.stream().mapToLong(lease -> lease.timing().duration()).summaryStatistics())
                .extracting("min", "max")
                .containsExactly(least, most);
        assertThat(mean(leases, lease -> lease.timing().duration())).isCloseTo(mean, within(error));
        assertThat(leases)
                .hasSize(4000)
                .allMatch(
                        lease -> lease.timing().submit() == 60L * lease.id() && lease.type() == LeaseType.BEST_EFFORT);
    }

    @Test
    void aSeedRepeatsItsSectionAndSectionsStayIndependent() throws IOException {
        Path recipe = recipe(ARRIVALS + NODES + "seed: 7;" + DURATIONS);
        List<LeaseRequest> first = generate(recipe, 7);
        List<LeaseRequest> second = generate(recipe, 8);

        assertThat(generate(recipe, 7)).isEqualTo(first).isNotEqualTo(second);
        assertThat(second.stream().map(LeaseRequest::nodes).toList())
                .isEqualTo(first.stream().map(LeaseRequest::nodes).toList());
        assertThat(mean(first, lease -> lease.nodes().count() * lease.timing().duration()))
                .isCloseTo(250_000, within(12_000.0));
    }

    @Test
    void saysWhichSeedItChoseAndWhatItClippedOrIgnored() throws IOException {
        Path recipe = recipe(ARRIVALS + NODES + "[duration];distribution: normal;mu: -5;sigma: 0;alpha: 1");
        Terminal first = Terminal.run("haizea-lwf-generate", "-c", recipe);
        String seed = first.err().replaceAll("(?s).*--seed (\\d+).*", "$1");

        assertThat(first.err()).contains("recipe:16: alpha has no effect here", "4000 draws of [duration] clipped");
        assertThat(Terminal.run("haizea-lwf-generate", "-c", recipe, "--seed", seed))
                .isEqualTo(first);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [durations] | 12: unknown section 'durations'; did you mean 'duration'?
            [duration];sigmma: 1 | 13: [duration] has no option 'sigmma'; did you mean 'sigma'?
            [duration];distribution: unifrom | 13: distribution is 'unifrom': expected one of
            [duration];distribution: uniform;min: 1 | 13: [duration] needs min and max
            [duration];distribution: uniform;min: 2;max: 1 | 15: max is below min
            [duration];distribution: normal;mu: 1,5 | 14: mu is '1,5'
            [duration];distribution: normal;mu: 1 | 12: [duration] needs sigma
            [duration];distribution: bounded-pareto;min: 0;alpha: 1 | 14: bounded-pareto needs a min above 0
            """)
    void namesTheLineOfAMistake(String section, String message) throws IOException {
        assertThat(Terminal.error("haizea-lwf-generate", "-c", recipe(ARRIVALS + NODES + section)))
                .contains("recipe:" + message);
    }

    @Test
    void annotatesEachLeaseByIdAndGivesAUserOneRate() {
        List<LeaseRequest> leases = annotate(SAMPLES.resolve("deadlines.recipe"), LOG, "-i", LOG);

        assertThat(leases).hasSize(30).allSatisfy(lease -> {
            assertThat(lease.timing().start() - lease.timing().submit()).isBetween(0L, 1800L);
            assertThat((double) (lease.timing().deadline() - lease.timing().start())
                            / lease.timing().duration())
                    .isBetween(1.5, 11.0);
            assertThat(lease.image().id()).endsWith(".img");
        });
        assertThat(leases.stream()
                        .collect(Collectors.groupingBy(
                                LeaseRequest::user, Collectors.mapping(Price::userRate, Collectors.toSet())))
                        .values())
                .hasSize(5)
                .doesNotHaveDuplicates()
                .allMatch(rates -> rates.size() == 1);
    }

    @ParameterizedTest
    @CsvSource({"absolute, 45, 165", "multiple-of-duration, 0.5, 160", "original-slowdown, 1, 360"})
    void aDeadlineFollowsFromTheStartTheDurationAndTheStretch(String type, String value, long deadline)
            throws IOException {
        Path log = Files.writeString(folder.resolve("log.swf"), "1 30 150 50 1 -1 -1 1 80 -1 1 1 1 1 1 -1 -1 -1");
        Path recipe = recipe(
                "[DEFAULT];distribution: uniform;[start-delay];type: multiple-of-duration;values: 0.5;[deadline-stretch];type: "
                        + type + ";values: " + value);

        assertThat(annotate(recipe, log, "-i", log).get(0).timing())
                .extracting("start", "deadline")
                .containsExactly(70L, 30 + deadline);
        assertThat(Terminal.error("haizea-lwf-annotate", "-c", recipe, "-n", 1, "-o", folder.resolve("none")))
                .endsWith("give the trace with --in");
    }

    @Test
    void annotationsWithoutIdsGoInOrderAndLeaveTheRestAlone() throws IOException {
        Path trace = SAMPLES.resolve("lab-day.lwf");
        List<LeaseRequest> leases = annotate(recipe("[user-rate];distribution: uniform;values: 0.004"), trace, "-n", 2);

        List<TraceEntry> before = Trace.read(trace, Assertions::fail).entries();
        for (int i = 0; i < before.size(); i++) {
            LeaseRequest old = before.get(i).request();
            assertThat(leases.get(i).with(leases.get(i).image(), old.extras())).isEqualTo(old);
            assertThat(leases.get(i).extras().get(Price.USER_RATE)).isEqualTo(i < 2 ? "0.004" : null);
        }
    }
}
