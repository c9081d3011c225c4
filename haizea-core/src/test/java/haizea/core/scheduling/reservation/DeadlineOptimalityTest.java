package haizea.core.scheduling.reservation;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Lease;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.testing.Lab;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds each decision against an exhaustive search, on instances small enough for one. */
class DeadlineOptimalityTest {
    private static final int HOSTS = 4;
    private static final int TICKS = 12;
    private static final long TICK = 600;

    private record Job(int vms, int start, int ticks, int deadline) {}

    @ParameterizedTest
    @EnumSource(names = {"SWAP", "BACKFILL"})
    void acceptsNearlyAllThatAnyPlanCouldHold(SchedulerSettings.DeadlinePlanning planning) {
        Random random = new Random(1);
        boolean split = planning == SchedulerSettings.DeadlinePlanning.BACKFILL;
        int possible = 0;
        int accepted = 0;
        int hard = 0;
        for (int instance = 0; instance < 500; instance++) {
            Lab lab = lab(planning);
            List<Job> jobs = new ArrayList<>();
            for (int i = 0; i < 9; i++) {
                int ticks = 1 + random.nextInt(4);
                int start = random.nextInt(TICKS - ticks + 1);
                Job job = new Job(
                        1 + random.nextInt(HOSTS), start, ticks, Math.min(TICKS, start + ticks + random.nextInt(7)));
                jobs.add(job);
                boolean fits = split
                        ? fitsInSlices(jobs, 0, jobs.stream().map(Job::ticks).toList(), new HashSet<>())
                        : fitsWhole(jobs, 0, new int[TICKS]);
                List<Lease> before = lab.scheduler().unfinished();
                boolean taken =
                        lab.byDeadline(job.vms, TICK * (1 + job.start), TICK * job.ticks, TICK * (1 + job.deadline))
                                        .outcome()
                                == null;
                assertThat(fits || !taken).as("accepted what cannot fit").isTrue();
                possible += fits ? 1 : 0;
                accepted += taken ? 1 : 0;
                hard += fits && (!taken || !lab.scheduler().unfinished().containsAll(before)) ? 1 : 0;
                if (!taken) {
                    jobs.remove(jobs.size() - 1);
                }
            }
        }

        System.out.printf(
                "%s: accepted %d of %d that could be held; %d needed a re-plan%n", planning, accepted, possible, hard);
        assertThat(possible - accepted).isLessThan(hard / 10);
    }

    private static Lab lab(SchedulerSettings.DeadlinePlanning planning) {
        Lab lab = new Lab();
        lab.planning = planning;
        lab.fixedDiskSeconds = OptionalLong.of(0);
        lab.migration = SchedulerSettings.Migration.YES_NOTRANSFER;
        return lab;
    }

    private static boolean fitsWhole(List<Job> jobs, int next, int[] used) {
        if (next == jobs.size()) {
            return true;
        }
        Job job = jobs.get(next);
        for (int start = job.start; start + job.ticks <= job.deadline; start++) {
            int[] with = used.clone();
            IntStream.range(start, start + job.ticks).forEach(tick -> with[tick] += job.vms);
            if (Arrays.stream(with).allMatch(vms -> vms <= HOSTS) && fitsWhole(jobs, next + 1, with)) {
                return true;
            }
        }
        return false;
    }

    /** Tries every set of jobs in every tick. */
    private static boolean fitsInSlices(List<Job> jobs, int tick, List<Integer> left, Set<List<?>> failed) {
        int ready = 0;
        for (int i = 0; i < jobs.size(); i++) {
            if (left.get(i) > 0 && tick + left.get(i) > jobs.get(i).deadline) {
                return false;
            }
            ready |= left.get(i) > 0 && jobs.get(i).start <= tick ? 1 << i : 0;
        }
        if (tick == TICKS || !failed.add(List.of(tick, left))) {
            return tick == TICKS;
        }
        for (int chosen = ready; ; chosen = (chosen - 1) & ready) {
            List<Integer> after = new ArrayList<>(left);
            BitSet running = BitSet.valueOf(new long[] {chosen});
            running.stream().forEach(i -> after.set(i, after.get(i) - 1));
            if (running.stream().map(i -> jobs.get(i).vms).sum() <= HOSTS
                    && fitsInSlices(jobs, tick + 1, after, failed)) {
                return true;
            }
            if (chosen == 0) {
                return false;
            }
        }
    }
}
