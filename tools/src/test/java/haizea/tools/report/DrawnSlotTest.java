package haizea.tools.report;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.accounting.Phase;
import haizea.core.accounting.Step;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DrawnSlotTest {
    /** Each step is a phase, a host, a start and an end. */
    private static List<String> slots(String... steps) {
        return DrawnSlot.of(Stream.of(steps)
                        .map(step -> step.split(" "))
                        .map(it -> new Step(
                                1,
                                Phase.of(it[0]),
                                0,
                                Integer.parseInt(it[1]),
                                1,
                                1,
                                Long.parseLong(it[2]),
                                Long.parseLong(it[3])))
                        .toList())
                .stream()
                .map(slot -> List.of(slot.migrate, slot.start, slot.runStart, slot.runEnd, slot.end) + " on "
                        + slot.places.stream().map(Step::firstHost).toList()
                        + (slot.isSuspended ? " suspended" : "") + (slot.isLost ? " lost" : ""))
                .toList();
    }

    @Test
    void overheadsJoinTheRunThatTheyBelongTo() {
        assertThat(slots(
                        "transfer 0 0 5",
                        "run 0 10 20",
                        "run 4 10 20",
                        "suspend 0 20 22",
                        "suspend 4 22 24",
                        "migrate 7 30 40",
                        "resume 7 40 42",
                        "resume 8 42 44",
                        "run 7 44 60",
                        "shutdown 7 60 61"))
                .containsExactly("[10, 10, 10, 20, 24] on [0, 4] suspended", "[30, 40, 44, 60, 61] on [7]");
    }

    @Test
    void aRestartOrALiveMigrationBeginsAnotherSlot() {
        assertThat(slots("lost 0 0 10", "run 0 10 30", "live-migrate 1 25 30", "run 1 30 40"))
                .containsExactly(
                        "[0, 0, 0, 10, 10] on [0] lost", "[10, 10, 10, 30, 30] on [0]", "[30, 30, 30, 40, 40] on [1]");
    }

    @Test
    void aResumptionThatWasGivenUpHasNoRun() {
        assertThat(slots("resume 2 10 14", "suspend 2 14 14", "suspend 5 14 14"))
                .containsExactly("[10, 10, 14, 14, 14] on [2, 5] suspended");
        assertThat(slots("transfer 0 0 5")).isEmpty();
    }
}
