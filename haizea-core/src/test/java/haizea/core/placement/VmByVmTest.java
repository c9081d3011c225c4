package haizea.core.placement;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;

class VmByVmTest {
    private static final int ALIKE = 5;

    @Test
    void scoringLikeHostsOnceChoosesAsScoringEachDoes() {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            List<Vacancy> vacancies = new ArrayList<>();
            for (int host = 0; host < 40; host += 10) {
                vacancies.add(new Vacancy(host, 1 + random.nextInt(10), 1 + random.nextInt(4), 0, 0, 0));
            }
            int[] loads = random.ints(40 / ALIKE, 0, 4).toArray();
            int vms = 1
                    + random.nextInt(
                            (int) vacancies.stream().mapToLong(Vacancy::vms).sum());

            int[] together = vmsByHost(vms, vacancies, loads, (host, end) -> Math.min(end, (host / ALIKE + 1) * ALIKE));

            assertThat(together).isEqualTo(vmsByHost(vms, vacancies, loads, (host, end) -> host + 1));
            assertThat(Arrays.stream(together).sum()).isEqualTo(vms);
        }
    }

    private static int[] vmsByHost(int vms, List<Vacancy> vacancies, int[] loads, IntBinaryOperator alikeUntil) {
        List<Vacancy> chosen = new ArrayList<>(vacancies);
        VmByVm.choose(vms, chosen, alikeUntil, (host, taken) -> loads[host / ALIKE] + taken);
        int[] byHost = new int[40];
        chosen.forEach(one -> Arrays.fill(byHost, one.firstHost(), one.firstHost() + one.hosts(), one.vmsPerHost()));
        return byHost;
    }
}
