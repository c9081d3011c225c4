package haizea.tools.experiment;

import java.math.BigInteger;
import java.util.stream.IntStream;

/**
 * A time that no schedule of a batch can beat. For each k, the k largest tasks must fit by then: in number, and in sum
 * when each host is filled as well as any subset of them allows.
 */
final class MakespanBound {
    private MakespanBound() {}

    /** The tasks are in minutes at 1,000 MIPS. */
    static double seconds(int[] speeds, int[] minutes) {
        int[] largestFirst = IntStream.of(minutes)
                .map(size -> -size)
                .sorted()
                .map(size -> -size)
                .toArray();
        long tooShort = 0;
        long enough = 60_000L
                        * IntStream.of(minutes).sum()
                        / IntStream.of(speeds).min().orElseThrow()
                + 1;
        while (enough - tooShort > 1) {
            long seconds = (tooShort + enough) / 2;
            if (mayFit(
                    IntStream.of(speeds)
                            .map(speed -> (int) (seconds * speed / 60_000))
                            .toArray(),
                    largestFirst)) {
                enough = seconds;
            } else {
                tooShort = seconds;
            }
        }
        return (double) enough;
    }

    private static boolean mayFit(int[] capacities, int[] largestFirst) {
        BigInteger subsetSums = BigInteger.ONE;
        long total = 0;
        for (int k = 0; k < largestFirst.length; k++) {
            subsetSums = subsetSums.or(subsetSums.shiftLeft(largestFirst[k]));
            total += largestFirst[k];
            long filled = 0;
            int count = 0;
            for (int capacity : capacities) {
                filled += subsetSums
                                .and(BigInteger.ONE.shiftLeft(capacity + 1).subtract(BigInteger.ONE))
                                .bitLength()
                        - 1;
                for (int smallest = k, room = capacity; smallest >= 0 && room >= largestFirst[smallest]; smallest--) {
                    room -= largestFirst[smallest];
                    count++;
                }
            }
            if (filled < total || count <= k) {
                return false;
            }
        }
        return true;
    }
}
