package haizea.it.site;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** The disk of a small Linux guest. It is made once, and again when its scripts change. */
final class GuestImage {
    private GuestImage() {}

    static Path file() throws Exception {
        Path maker = Shell.script("make-guest.sh");
        Path init = Shell.script("guest-init.sh");
        int version = List.of(Files.readString(maker), Files.readString(init)).hashCode();
        Path image = Path.of("target", "guest-" + Integer.toHexString(version) + ".qcow2")
                .toAbsolutePath();
        // Two test classes may ask at once, each from its own process.
        try (FileChannel lock =
                FileChannel.open(Path.of(image + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(image)) {
                Shell.run("sh", maker, init, image);
            }
        }
        return image;
    }
}
