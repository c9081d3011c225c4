package haizea.tools.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExperimentsTest {
    @Test
    void sawantsVmsEndWithinTheBoundOnEverySeed() {
        Results results = BalancingExperiments.sawant(10);

        assertThat(results.of("genetic", BalancingExperiments.FINAL_DEVIATION).getMax())
                .isLessThanOrEqualTo(0.5);
        assertThat(results.of("least-loaded", BalancingExperiments.FINAL_DEVIATION)
                        .getMax())
                .isBetween(8.57, 8.59);
    }

    @Test
    void aThresholdHalvesTheEnergyOfALightlyLoadedSite() {
        Results results = BalancingExperiments.threshold(LoadTraces.madeUp(100), 1);

        assertThat(results.of("threshold 0.8", BalancingExperiments.ENERGY).getAverage())
                .isLessThan(
                        results.of("least-loaded", BalancingExperiments.ENERGY).getAverage() / 2);
    }

    @Test
    void hillClimbingEndsSoonerAndAvoidsFaultyHosts() {
        Results results = TaskExperiments.hillClimbing(2);

        assertThat(results.of("faults: hill-climbing", TaskExperiments.FAILED_RUNS)
                        .getAverage())
                .isLessThan(results.of("faults: shortest-queue", TaskExperiments.FAILED_RUNS)
                                .getAverage()
                        / 2);
        for (String faults : List.of("faults: ", "no faults: ")) {
            for (String other : List.of("shortest-queue", "round-robin", "random")) {
                assertThat(results.of(faults + "hill-climbing", TaskExperiments.MAKESPAN)
                                .getAverage())
                        .isLessThan(results.of(faults + other, TaskExperiments.MAKESPAN)
                                .getAverage());
            }
        }
    }

    @Test
    void theBatchMapperIsNeverBeatenAndNearTheBound(@TempDir Path folder) throws IOException {
        Results results = TaskExperiments.batch(1);
        results.save(folder);

        assertThat(results.of("batch-genetic", "Share of runs best").getMin()).isEqualTo(1);
        assertThat(results.of("batch-genetic", TaskExperiments.OVER_BOUND).getMin())
                .isGreaterThanOrEqualTo(0);
        assertThat(results.of("batch-genetic", TaskExperiments.OVER_BOUND).getAverage())
                .isLessThan(2);
        assertThat(folder.resolve("batch-genetic.csv"))
                .content()
                .contains("\nbatch-genetic,Share of runs best,1,1,1,9\n");
        assertThat(folder.resolve("batch-genetic.svg")).content().contains(">max-min</text>");
    }
}
