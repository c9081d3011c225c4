package haizea.server.simulation.fakes;

import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;

/** A fake clock, with all that is to happen on it. */
public final class Timeline {
    public static final long START = 1_800_000_000L;

    private record Event(long time, long order, Runnable work) {}

    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
    private long millis;
    private long count;

    private long stepSeconds;
    private long skippedSeconds;

    /** Sets the system's clock forward or back. */
    public void step(long seconds) {
        stepSeconds += seconds;
        skippedSeconds += Math.max(0, seconds);
    }

    /** With the steps forward, and without those back. */
    public long secondsPassed() {
        return millis / 1000 + skippedSeconds;
    }

    public long millis() {
        return millis;
    }

    public Instant instant() {
        return Instant.ofEpochSecond(START + stepSeconds).plusMillis(millis);
    }

    public long seconds() {
        return instant().getEpochSecond();
    }

    public void after(long delayMillis, Runnable work) {
        events.add(new Event(millis + delayMillis, count++, work));
    }

    public void runFor(long seconds) {
        long end = millis + 1000 * seconds;
        while (!events.isEmpty() && events.element().time <= end) {
            millis = events.element().time;
            events.remove().work.run();
        }
        millis = end;
    }
}
