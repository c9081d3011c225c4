package haizea.core.scheduling.limits;

import haizea.slottable.Interval;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** How much of one thing an account has booked at each time to come, as a step function. */
final class UsageProfile {
    private final NavigableMap<Long, Double> levels = new TreeMap<>(Map.of(Long.MIN_VALUE, 0.0));

    /** The past is dropped, and must not be asked about. */
    void add(Interval time, double amount, long now) {
        long start = Math.max(now, time.start());
        if (start < time.end() && amount != 0) {
            levels.headMap(levels.floorKey(now)).clear();
            levels.putIfAbsent(time.end(), at(time.end()));
            levels.putIfAbsent(start, at(start));
            levels.subMap(start, time.end()).replaceAll((from, level) -> level + amount);
            dropIfNoStep(start);
            dropIfNoStep(time.end());
        }
    }

    /** The first time in the window at which more than this is booked, or else the window's end. */
    long firstAbove(double most, Interval window) {
        if (at(window.start()) > most) {
            return window.start();
        }
        for (Map.Entry<Long, Double> step :
                levels.subMap(window.start(), window.end()).entrySet()) {
            if (step.getValue() > most) {
                return step.getKey();
            }
        }
        return window.end();
    }

    /** The first time from which no more than this is booked for so long. */
    long earliest(double most, long from, long seconds) {
        long start = from;
        boolean isAbove = at(from) > most;
        for (Map.Entry<Long, Double> step : levels.tailMap(from, false).entrySet()) {
            if (isAbove) {
                start = step.getKey();
            } else if (step.getKey() - start >= seconds) {
                break;
            }
            isAbove = step.getValue() > most;
        }
        return start;
    }

    private double at(long time) {
        return levels.floorEntry(time).getValue();
    }

    private void dropIfNoStep(long time) {
        Map.Entry<Long, Double> earlier = levels.lowerEntry(time);
        if (earlier != null && earlier.getValue() == at(time)) {
            levels.remove(time);
        }
    }
}
