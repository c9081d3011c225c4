package haizea.server.service;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Timing;
import haizea.formats.request.Extras;
import haizea.formats.request.LeaseSpec;
import haizea.formats.text.InputException;
import haizea.formats.text.Recurrence;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A request as a caller sent it.
 *
 * @param zone by whose wall clock it repeats
 * @param overridesLimits whether an admin exempts it from its owner's limits
 */
public record Submission(
        LeaseSpec lease, ZoneId zone, @Nullable Repeat repeat, boolean overridesLimits) {
    /**
     * Makes it a series of reservations. The rule is kept apart from them, so each can change by itself.
     *
     * @param skipsConflicts whether the others are booked when some cannot be
     */
    public record Repeat(String rule, long count, LocalDate lastDay, boolean skipsConflicts) {}

    /** One request, or one for each occurrence. Their ids count from the given one. */
    List<LeaseRequest> occurrences(LeaseRequest first) {
        if (repeat == null) {
            return List.of(first);
        }
        Timing timing = first.timing();
        if (timing.type() != LeaseType.ADVANCE_RESERVATION) {
            throw new InputException("only a reservation can repeat; give it a start, and no deadline");
        }
        List<Long> starts = Recurrence.parse(repeat.rule)
                .starts(
                        Instant.ofEpochSecond(timing.start()).atZone(zone),
                        Math.min(repeat.count, Recurrence.MOST_OCCURRENCES + 1),
                        repeat.lastDay);
        if (starts.isEmpty() || starts.size() > Recurrence.MOST_OCCURRENCES) {
            throw new InputException("a series has from 1 to " + Recurrence.MOST_OCCURRENCES
                    + " occurrences, and this has " + (starts.isEmpty() ? "none" : "more"));
        }
        Map<String, String> extras = new LinkedHashMap<>(first.extras());
        extras.put(Extras.SERIES, Integer.toString(first.id()));
        return IntStream.range(0, starts.size())
                .mapToObj(n -> first.withId(first.id() + n)
                        .with(Timing.reservation(timing.submit(), starts.get(n), timing.duration()), first.nodes())
                        .with(first.image(), extras))
                .toList();
    }
}
