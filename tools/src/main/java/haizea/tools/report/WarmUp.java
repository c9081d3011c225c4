package haizea.tools.report;

import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import java.util.Arrays;

/** The start of a run that its figures leave out: a time, or the time in which a share of the leases arrive. */
record WarmUp(long seconds, double percent) {
    static WarmUp parse(String written) {
        String text = written.strip();
        if (text.endsWith("%")) {
            return new WarmUp(0, Values.decimal(text.substring(0, text.length() - 1), 0, 99));
        }
        try {
            return new WarmUp(text.equals("0") ? 0 : WallClockTimes.duration(text), 0);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "expected a share of the leases such as 5%, or a time such as 2d or 12h", e);
        }
    }

    long end(long[] arrivals) {
        if (percent == 0 || arrivals.length == 0) {
            return seconds;
        }
        long[] sorted = arrivals.clone();
        Arrays.sort(sorted);
        return sorted[(int) (sorted.length * percent / 100)];
    }

    /** Empty if nothing is left out. */
    String describe() {
        if (percent > 0) {
            return "The warm-up, in which the first " + Values.plain(percent) + "% of the leases arrive, is left out.";
        }
        return seconds == 0 ? "" : "The warm-up, until " + Times.formatSpan(seconds) + ", is left out.";
    }
}
