package haizea.core.placement;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Maps a batch by repeatedly giving one task the host on which it would finish first. */
public enum BatchHeuristic implements TaskMapper {
    /** The task that could finish soonest goes first. */
    MIN_MIN,
    /** The task whose best finish is latest goes first. */
    MAX_MIN;

    @Override
    public boolean mapsBatches() {
        return true;
    }

    @Override
    public int[] map(Tasks tasks) {
        double[] finish = IntStream.range(0, tasks.hosts())
                .mapToDouble(tasks::backlogSeconds)
                .toArray();
        int[] hostOf = new int[tasks.count()];
        Arrays.setAll(hostOf, task -> soonest(tasks, task, finish));
        List<Integer> left =
                new ArrayList<>(IntStream.range(0, hostOf.length).boxed().toList());
        Comparator<Integer> byFinish =
                Comparator.comparingDouble(task -> finish[hostOf[task]] + tasks.burden(task, hostOf[task]));
        while (!left.isEmpty()) {
            Integer next = this == MIN_MIN ? Collections.min(left, byFinish) : Collections.max(left, byFinish);
            left.remove(next);
            int host = hostOf[next];
            finish[host] += tasks.burden(next, host);
            for (int task : left) {
                hostOf[task] = hostOf[task] == host ? soonest(tasks, task, finish) : hostOf[task];
            }
        }
        return hostOf;
    }

    private static int soonest(Tasks tasks, int task, double[] finish) {
        int best = 0;
        for (int host = 1; host < finish.length; host++) {
            best = finish[host] + tasks.burden(task, host) < finish[best] + tasks.burden(task, best) ? host : best;
        }
        return best;
    }
}
