package haizea.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** {@code -Dseeds=N} tries more seeds, and {@code -Dseed=N} tells the story of one. */
class WholeServerTest {
    private static final Map<String, Long> TOTALS = new TreeMap<>();

    @TempDir
    Path folder;

    @AfterAll
    static void sayWhatWasTried() {
        System.out.println("In all seeds: " + TOTALS);
    }

    static IntStream seeds() {
        Integer only = Integer.getInteger("seed");
        return only != null ? IntStream.of(only) : IntStream.range(0, Integer.getInteger("seeds", 100));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyCheckHolds(int seed) throws IOException {
        boolean tellsStory = Integer.getInteger("seed") != null;
        Scenario scenario = new Scenario(seed, folder, tellsStory);

        Map<Class<?>, Set<String>> findings = scenario.run();

        TOTALS.merge("faults", (long) scenario.faults.strikes, Long::sum);
        TOTALS.merge("leases", scenario.world.store.snapshot().nextId() - 1L, Long::sum);
        TOTALS.merge("actions", (long) scenario.world.hosts.done.size(), Long::sum);
        TOTALS.merge("seconds", scenario.world.time.millis() / 1000, Long::sum);
        if (tellsStory) {
            System.out.print(scenario.story());
        }
        assertThat(findings).as("what was found with -Dseed=" + seed).isEmpty();
    }

    @Test
    void aSeedTellsTheSameStoryEachTime() throws IOException {
        for (int seed = 0; seed < 5; seed++) {
            assertThat(story(seed)).contains("STORE lease").isEqualTo(story(seed));
        }
    }

    private String story(int seed) throws IOException {
        Scenario scenario = new Scenario(seed, Files.createTempDirectory(folder, "run"), true);
        scenario.run();
        return scenario.story();
    }
}
