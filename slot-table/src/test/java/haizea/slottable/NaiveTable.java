package haizea.slottable;

import static haizea.slottable.Interval.NEVER;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What every host has free in every second: too slow to use, too simple to be wrong. */
final class NaiveTable {
    static final int HORIZON = 400;

    private final long[][][] free;
    private final int kinds;

    NaiveTable(List<Group> groups) {
        kinds = groups.get(0).each().kinds();
        free = groups.stream()
                .flatMap(group -> Collections.nCopies(group.count(), group.each()).stream())
                .map(host -> Stream.generate(host.amounts::clone).limit(HORIZON).toArray(long[][]::new))
                .toArray(long[][][]::new);
    }

    int hosts() {
        return free.length;
    }

    void change(Placement placement, Interval interval, int sign) {
        for (Run run : placement.runs()) {
            for (int host = run.firstHost(); host < run.endHost(); host++) {
                for (int time = (int) interval.start(); time < interval.end(); time++) {
                    for (int kind = 0; kind < kinds; kind++) {
                        free[host][time][kind] -=
                                sign * run.vmsPerHost() * run.shape().amount(kind);
                    }
                }
            }
        }
    }

    boolean fits(Placement placement, Interval interval) {
        change(placement, interval, 1);
        boolean fits = Arrays.stream(free)
                .flatMap(host -> Arrays.stream(host, (int) interval.start(), (int) interval.end()))
                .allMatch(amounts -> Arrays.stream(amounts).allMatch(amount -> amount >= 0));
        change(placement, interval, -1);
        return fits;
    }

    long room(int host, Resources shape, Interval window) {
        long room = Long.MAX_VALUE;
        for (int time = (int) window.start(); time < window.end(); time++) {
            for (int kind = 0; kind < kinds; kind++) {
                if (shape.amount(kind) > 0) {
                    room = Math.min(room, free[host][time][kind] / shape.amount(kind));
                }
            }
        }
        return room;
    }

    boolean fits(Group vms, Interval window) {
        return IntStream.range(0, hosts())
                        .mapToLong(host -> room(host, vms.each(), window))
                        .sum()
                >= vms.count();
    }

    boolean siteHas(Resources total, Interval window) {
        for (int time = (int) window.start(); time < window.end(); time++) {
            for (int kind = 0; kind < kinds; kind++) {
                long sum = 0;
                for (long[][] host : free) {
                    sum += host[time][kind];
                }
                if (sum < total.amount(kind)) {
                    return false;
                }
            }
        }
        return true;
    }

    static long earliest(long from, long seconds, Predicate<Interval> fits) {
        return LongStream.range(from, HORIZON - seconds)
                .filter(start -> fits.test(new Interval(start, start + seconds)))
                .findFirst()
                .orElse(NEVER);
    }

    static long freeUntil(Interval window, Predicate<Interval> fits) {
        long end = window.start();
        while (end < window.end() && fits.test(new Interval(window.start(), end + 1))) {
            end++;
        }
        return end;
    }
}
