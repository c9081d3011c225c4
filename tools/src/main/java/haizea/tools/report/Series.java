package haizea.tools.report;

import java.util.stream.DoubleStream;
import java.util.stream.LongStream;

/** A counter over time. Each value holds until the next, and the last marks the run's end. */
@SuppressWarnings("ArrayRecordComponent") // It may have millions of values, and is never compared.
record Series(long[] times, double[] values) {
    static final class Builder {
        private final LongStream.Builder times = LongStream.builder();
        private final DoubleStream.Builder values = DoubleStream.builder();

        void add(long time, double value) {
            times.add(time);
            values.add(value);
        }

        Series build() {
            return new Series(times.build().toArray(), values.build().toArray());
        }
    }

    long end() {
        return times.length == 0 ? 0 : times[times.length - 1];
    }

    /** Weighted by time; not a number if no time is left. */
    double meanFrom(long start) {
        double area = 0;
        for (int i = 1; i < times.length; i++) {
            area += values[i - 1] * (double) Math.max(0, times[i] - Math.max(start, times[i - 1]));
        }
        return end() > start ? area / (double) (end() - start) : Double.NaN;
    }
}
