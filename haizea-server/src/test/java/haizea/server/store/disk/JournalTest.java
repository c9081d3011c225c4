package haizea.server.store.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest {
    private Path file;
    private byte[] whole;

    @BeforeEach
    void writeThreeRecords(@TempDir Path folder) throws IOException {
        file = folder.resolve("journal");
        try (Journal journal = new Journal(file, new Journal.End(1, 0, true))) {
            for (String text : List.of("one", "two", "three")) {
                journal.append(text.getBytes(UTF_8));
            }
        }
        whole = Files.readAllBytes(file);
    }

    private List<String> records() throws IOException {
        List<String> records = new ArrayList<>();
        Journal.read(file, 1, (number, payload) -> records.add(new String(payload, UTF_8)));
        return records;
    }

    @Test
    void aWriteCutOffAnywhereLosesOnlyItselfAndTheJournalGoesOn() throws IOException {
        for (int length = 0; length <= whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            try (Journal journal = new Journal(file, Journal.read(file, 1, (number, payload) -> {}))) {
                journal.append("next".getBytes(UTF_8));
            }

            int kept = length >= 111 ? 3 : length >= 66 ? 2 : length >= 23 ? 1 : 0;
            assertThat(records())
                    .isEqualTo(Stream.concat(Stream.of("one", "two", "three").limit(kept), Stream.of("next"))
                            .toList());
        }
    }

    @Test
    void noFlippedBitLosesARecordInSilence() throws IOException {
        int lastSeal = whole.length - 20;
        for (int bit = 0; bit < 8 * whole.length; bit++) {
            byte[] damaged = whole.clone();
            damaged[bit / 8] ^= (byte) (1 << bit % 8);
            Files.write(file, damaged);

            if (bit / 8 < lastSeal) {
                assertThatThrownBy(this::records).isInstanceOf(DamageException.class);
            } else {
                assertThat(records()).containsExactly("one", "two", "three");
            }
        }
    }

    @Test
    void zerosOrNoiseAfterTheLastRecordAreATornTail() throws IOException {
        byte[] tail = new byte[4096];
        Files.write(file, tail, StandardOpenOption.APPEND);
        new Random(1).nextBytes(tail);
        Files.write(file, tail, StandardOpenOption.APPEND);

        assertThat(records()).containsExactly("one", "two", "three");
    }
}
