package haizea.slottable;

import static haizea.slottable.Interval.NEVER;

import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * What the whole site has free, as a step function. It ignores how that is spread over hosts, so it can rule a time
 * out but cannot promise a fit. The steps are in a treap whose nodes know the lowest and highest level below them,
 * which makes a change and a search logarithmic.
 */
public final class SiteProfile {
    private static final int DELTA = 0;
    private static final int SUM = 1;
    private static final int LOWEST = 2;
    private static final int HIGHEST = 3;
    private static final int FIGURES = 4;

    private final SplittableRandom priorities = new SplittableRandom(1);
    private final long[] freeNow;
    private @Nullable Step root;
    private long now;
    private long searches;

    private static final class Step {
        final long time;
        final int priority;
        /** For each kind: this step's change; then the sum and extremes of the running sum over the subtree. */
        final long[] figures;

        @Nullable
        Step left;

        @Nullable
        Step right;

        Step(long time, int priority, int kinds) {
            this.time = time;
            this.priority = priority;
            this.figures = new long[kinds * FIGURES];
        }
    }

    SiteProfile(Resources capacity, long now) {
        this.freeNow = capacity.amounts.clone();
        this.now = now;
    }

    long searches() {
        return searches;
    }

    public boolean hasNow(Resources total) {
        for (int kind = 0; kind < freeNow.length; kind++) {
            if (freeNow[kind] < total.amounts[kind]) {
                return false;
            }
        }
        return true;
    }

    /** The first time from {@code start} at which less than {@code total} is free, or never. */
    public long freeUntil(Resources total, long start) {
        long until = NEVER;
        for (int kind = 0; kind < freeNow.length && until > start; kind++) {
            until = Math.min(until, first(kind, start, total.amounts[kind], true));
        }
        return until;
    }

    /** The first time from {@code from} up to {@code latest} at which the total is free for so long, or never. */
    public long earliest(Resources total, long from, long latest, long seconds) {
        return earliest(total, from, latest, seconds, NEVER);
    }

    /** Whether a reservation that holds the total from {@code start} might begin by {@code latest} instead. */
    public boolean mayStartBefore(Resources total, long from, long latest, long start, long seconds) {
        return earliest(total, from, latest, seconds, start) != NEVER;
    }

    private long earliest(Resources total, long from, long latest, long seconds, long freeFrom) {
        long start = from;
        while (true) {
            for (int kind = 0; kind < freeNow.length && start <= latest; kind++) {
                start = first(kind, start, total.amounts[kind], false);
            }
            if (start > latest || start == NEVER) {
                return NEVER;
            }
            long until = freeUntil(total, start);
            long end = Math.min(start + seconds, freeFrom);
            if (until >= end) {
                return start;
            }
            // Every start up to the window's last shortage runs into it, so the short stretches between are skipped.
            start = until;
            for (int kind = 0; kind < freeNow.length; kind++) {
                start = lastShortage(root, kind * FIGURES, start, end, total.amounts[kind] - freeNow[kind]);
            }
        }
    }

    void advanceTo(long time) {
        now = time;
        while (root != null) {
            Step earliest = root;
            while (earliest.left != null) {
                earliest = earliest.left;
            }
            if (earliest.time > now) {
                return;
            }
            for (int kind = 0; kind < freeNow.length; kind++) {
                freeNow[kind] += earliest.figures[kind * FIGURES + DELTA];
            }
            root = withoutEarliest(root);
        }
    }

    /** Changes what is free from {@code time} on. */
    void add(long time, Resources total, int sign) {
        if (time > now) {
            root = add(root, time, total.amounts, sign);
            return;
        }
        for (int kind = 0; kind < freeNow.length; kind++) {
            freeNow[kind] += sign * total.amounts[kind];
        }
    }

    private @Nullable Step add(@Nullable Step subtree, long time, long[] amounts, int sign) {
        Step step = subtree != null ? subtree : new Step(time, priorities.nextInt(), amounts.length);
        if (time < step.time) {
            Step left = add(step.left, time, amounts, sign);
            step.left = left;
            if (left != null && left.priority > step.priority) {
                step.left = left.right;
                left.right = summarised(step);
                return summarised(left);
            }
        } else if (time > step.time) {
            Step right = add(step.right, time, amounts, sign);
            step.right = right;
            if (right != null && right.priority > step.priority) {
                step.right = right.left;
                right.left = summarised(step);
                return summarised(right);
            }
        } else if (!changeAndKeep(step, amounts, sign)) {
            return joined(step.left, step.right);
        }
        return summarised(step);
    }

    private static boolean changeAndKeep(Step step, long[] amounts, int sign) {
        boolean changesAnything = false;
        for (int kind = 0; kind < amounts.length; kind++) {
            step.figures[kind * FIGURES + DELTA] += sign * amounts[kind];
            changesAnything |= step.figures[kind * FIGURES + DELTA] != 0;
        }
        return changesAnything;
    }

    private static @Nullable Step withoutEarliest(Step step) {
        if (step.left == null) {
            return step.right;
        }
        step.left = withoutEarliest(step.left);
        return summarised(step);
    }

    private static @Nullable Step joined(@Nullable Step earlier, @Nullable Step later) {
        if (earlier == null || later == null) {
            return earlier == null ? later : earlier;
        }
        if (earlier.priority > later.priority) {
            earlier.right = joined(earlier.right, later);
            return summarised(earlier);
        }
        later.left = joined(earlier, later.left);
        return summarised(later);
    }

    private static Step summarised(Step step) {
        long[] figures = step.figures;
        Step left = step.left;
        Step right = step.right;
        for (int at = 0; at < figures.length; at += FIGURES) {
            long level = levelAfter(step, at);
            long lowest = level;
            long highest = level;
            if (left != null) {
                lowest = Math.min(lowest, left.figures[at + LOWEST]);
                highest = Math.max(highest, left.figures[at + HIGHEST]);
            }
            if (right != null) {
                lowest = Math.min(lowest, level + right.figures[at + LOWEST]);
                highest = Math.max(highest, level + right.figures[at + HIGHEST]);
                level += right.figures[at + SUM];
            }
            figures[at + SUM] = level;
            figures[at + LOWEST] = lowest;
            figures[at + HIGHEST] = highest;
        }
        return step;
    }

    /** The running sum just after a step, counted from the beginning of its subtree. */
    private static long levelAfter(Step step, int at) {
        return step.figures[at + DELTA] + (step.left == null ? 0 : step.left.figures[at + SUM]);
    }

    /** The first time from {@code from} at which the kind is short of the need, or is not. */
    private long first(int kind, long from, long need, boolean lacking) {
        searches++;
        int at = kind * FIGURES;
        long level = freeNow[kind];
        Step step = from > now ? root : null;
        while (step != null) {
            if (step.time <= from) {
                level += levelAfter(step, at);
                step = step.right;
            } else {
                step = step.left;
            }
        }
        return (level < need) == lacking ? from : firstAfter(root, at, from, need - freeNow[kind], lacking);
    }

    /** The last step between the two times that leaves less than the need; {@code after} if there is none. */
    private static long lastShortage(@Nullable Step step, int at, long after, long before, long need) {
        if (step == null || step.figures[at + LOWEST] >= need) {
            return after;
        }
        long level = levelAfter(step, at);
        if (step.time < before) {
            long found = lastShortage(step.right, at, after, before, need - level);
            if (found != after || step.time <= after) {
                return found;
            }
            if (level < need) {
                return step.time;
            }
        }
        return lastShortage(step.left, at, after, before, need);
    }

    private static long firstAfter(@Nullable Step step, int at, long after, long need, boolean lacking) {
        if (step == null || (step.figures[at + (lacking ? LOWEST : HIGHEST)] < need) != lacking) {
            return NEVER;
        }
        long level = levelAfter(step, at);
        if (step.time > after) {
            long found = firstAfter(step.left, at, after, need, lacking);
            if (found != NEVER) {
                return found;
            }
            if ((level < need) == lacking) {
                return step.time;
            }
        }
        return firstAfter(step.right, at, after, need - level, lacking);
    }
}
