package haizea.core.placement;

import java.util.stream.IntStream;

/** Gives each waiting task the host that it is to wait for. */
public interface TaskMapper {
    /** A host for each task. */
    int[] map(Tasks tasks);

    /** Whether it takes all waiting leases of one VM anew as more come; if not, it takes each with work once. */
    default boolean mapsBatches() {
        return false;
    }

    /** Scores a host for one task; the lowest wins. */
    interface Score {
        double of(int task, int host, double backlogSeconds, int queueLength);
    }

    /** Maps the tasks in order of arrival, each knowing of those before it. */
    static int[] oneByOne(Tasks tasks, Score score) {
        double[] backlog = IntStream.range(0, tasks.hosts())
                .mapToDouble(tasks::backlogSeconds)
                .toArray();
        int[] length = IntStream.range(0, tasks.hosts()).map(tasks::queueLength).toArray();
        int[] hostOf = new int[tasks.count()];
        for (int task = 0; task < hostOf.length; task++) {
            double best = Double.POSITIVE_INFINITY;
            for (int host : tasks.able(task)) {
                double value = score.of(task, host, backlog[host], length[host]);
                if (value < best) {
                    best = value;
                    hostOf[task] = host;
                }
            }
            backlog[hostOf[task]] += tasks.burden(task, hostOf[task]);
            length[hostOf[task]]++;
        }
        return hostOf;
    }
}
