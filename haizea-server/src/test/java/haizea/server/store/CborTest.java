package haizea.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Why a later field needs no new format. */
class CborTest {
    record Early(String name) {}

    record Later(
            String name,
            int count,
            long time,
            boolean isSet,
            double rate,
            String text,
            List<String> names,
            Map<String, Long> amounts,
            Early part) {}

    private static final Later FULL =
            new Later("a", 1, 2, true, 0.5, "t", List.of("", "n"), Map.of("CPU", 0L), new Early(""));

    @Test
    void aFieldThatIsMissingReadsAsEmpty() throws IOException {
        assertThat(Cbor.read(Later.class, Cbor.write(new Early("a"))))
                .isEqualTo(new Later("a", 0, 0, false, 0, "", List.of(), Map.of(), null));
    }

    @Test
    void aFieldThatIsUnknownIsPassedOver() throws IOException {
        assertThat(Cbor.read(Early.class, Cbor.write(FULL))).isEqualTo(new Early("a"));
    }

    @Test
    void emptyFieldsTakeNoRoomAndEmptyElementsStay() throws IOException {
        assertThat(Cbor.write(new Later("a", 0, 0, false, 0, "", List.of(), Map.of(), null)))
                .isEqualTo(Cbor.write(new Early("a")));
        assertThat(Cbor.read(Later.class, Cbor.write(FULL))).isEqualTo(FULL);
    }
}
