package haizea.server.store.disk;

import haizea.core.lease.Site;
import haizea.server.store.Batch;
import haizea.server.store.encoding.Decoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * A version of the store. Its files have names of their own, so that two versions can lie in one folder during a
 * migration.
 */
enum Format {
    FIRST(1, ""),
    CURRENT(2, ".v2");

    /** Reads the batch with this sequence number. */
    interface BatchReader {
        Batch decode(long sequence, byte[] bytes) throws IOException;

        /** The bytes come from this file, and have passed its checksum. */
        default Batch read(Path file, long sequence, byte[] bytes) throws DamageException {
            try {
                return decode(sequence, bytes);
            } catch (IOException | RuntimeException e) {
                throw new DamageException(file, "has a record that cannot be read (" + e.getMessage() + ")");
            }
        }
    }

    final int number;
    final String suffix;

    Format(int number, String suffix) {
        this.number = number;
        this.suffix = suffix;
    }

    static Format numbered(int number) throws IOException {
        return Stream.of(values())
                .filter(format -> format.number == number)
                .findFirst()
                .orElseThrow(() -> new IOException(
                        "it has format " + number + ", from a later release; this one reads up to " + CURRENT.number));
    }

    BatchReader reader(Site site) {
        Decoder decoder = new Decoder(site);
        return this == FIRST ? new Format1Decoder(decoder)::batch : decoder::batch;
    }
}
