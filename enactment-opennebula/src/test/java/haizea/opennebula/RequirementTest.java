package haizea.opennebula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequirementTest {
    private static final Map<String, List<String>> HOST = Map.of(
            "NAME",
            List.of("node12"),
            "CLUSTER_ID",
            List.of("100"),
            "MAX_CPU",
            List.of("800"),
            "LABELS",
            List.of("fast, gpu"),
            "CURRENT_VMS",
            List.of("3", "7"));

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            !(PIN_POLICY = PINNED)                          ; true
            PIN_POLICY != PINNED                            ; false
            NAME = "node*" & MAX_CPU > 400.5                ; true
            NAME = "node?"                                  ; false
            NAME = "*[!a-z][1-3]"                           ; true
            CLUSTER_ID = 100 | NAME = other & MAX_CPU < 10  ; false
            CLUSTER_ID = 100 | (NAME = other & MAX_CPU < 10); true
            !NAME = other & CLUSTER_ID = "100"              ; true
            LABELS @> gpu                                   ; true
            CURRENT_VMS = 7 & CURRENT_VMS != 8              ; true
            CURRENT_VMS != 7                                ; false
            """)
    void meansWhatItDoesToOpenNebula(String text, boolean holds) {
        assertThat(Requirement.parse(text).test(HOST)).isEqualTo(holds);
    }

    @Test
    void anyTextIsATestOrAClearError() {
        Random random = new Random(1);
        List<String> words =
                List.of("NAME", "=", "!", "(", ")", "&", "|", "\"", "*", "[", "]", "-", "1", " ", "<", "@>");
        int understood = 0;
        for (int round = 0; round < 50_000; round++) {
            String text = "NAME="
                    + random.ints(random.nextInt(9), 0, words.size())
                            .mapToObj(words::get)
                            .collect(Collectors.joining());
            try {
                Requirement.parse(text).test(HOST);
                understood++;
            } catch (IllegalArgumentException e) {
                assertThat(e).as(text).hasMessageMatching("expected .*|. needs a number.*");
            }
        }
        assertThat(understood).isGreaterThan(1000);
        assertThatThrownBy(() -> Requirement.parse("(".repeat(5000))).hasMessageContaining("nested more than 64");
    }
}
