package haizea.server.simulation.checks;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Timing;
import haizea.server.simulation.fakes.Timeline;
import haizea.server.store.Batch;
import java.util.Arrays;
import java.util.function.Consumer;

/** Tells each stored change, for the story of a seed. It checks nothing. */
public final class Narrator extends Checker {
    private final Consumer<String> story;

    public Narrator(Consumer<String> story) {
        this.story = story;
    }

    @Override
    void writing(Batch batch) {
        for (Lease lease : batch.leases()) {
            Timing asked = lease.request().timing();
            story.accept("STORE lease " + lease.id() + " " + lease.type().label() + " " + lease.stage() + " "
                    + lease.request().user() + " " + lease.request().nodes()
                    + " from " + time(asked.start()) + " for " + asked.duration() + " by " + time(asked.deadline())
                    + ", ran " + lease.progress().ranSeconds() + " "
                    + lease.plan().stream().map(Narrator::slot).toList()
                    + (lease.move() == null ? "" : " moving")
                    + (lease.outcome() == null
                            ? ""
                            : " " + lease.state() + " " + lease.outcome().reason()));
        }
    }

    @Override
    void written(boolean isStored) {
        if (!isStored) {
            story.accept("STORE fails");
        }
    }

    private static String slot(Slot slot) {
        return Arrays.toString(slot.placement().hostOfEachVm()) + " " + time(slot.start()) + "|" + time(slot.runStart())
                + "-" + time(slot.runEnd()) + "|" + time(slot.end()) + " " + slot.ending();
    }

    private static String time(long time) {
        return time == NEVER ? "never" : Long.toString(time - Timeline.START);
    }
}
