package haizea.formats.io;

import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/** Opens users' files. */
public final class InputFiles {
    private static final int BUFFER_BYTES = 1 << 16;

    private InputFiles() {}

    /** Unpacks a file whose name ends in {@code .gz}. */
    public static InputStream bytes(Path file) throws IOException {
        InputStream in = Files.newInputStream(file);
        try {
            return lowerCaseName(file).endsWith(".gz") ? new GZIPInputStream(in, BUFFER_BYTES) : in;
        } catch (IOException e) {
            in.close();
            throw e;
        }
    }

    /** UTF-8, or what a byte order mark says. */
    public static Reader text(Path file) throws IOException {
        return XmlStreamReader.builder().setInputStream(bytes(file)).get();
    }

    /** All of a small file, such as a "configuration". */
    public static String wholeText(Path file, String kind, int mostCharacters) {
        try (Reader reader = text(file)) {
            StringWriter text = new StringWriter();
            if (IOUtils.copyLarge(reader, text, 0, mostCharacters + 1L) > mostCharacters) {
                throw new InputException(
                        new Place(file, 0), "a " + kind + " may have " + mostCharacters + " characters at most");
            }
            return text.toString();
        } catch (IOException e) {
            throw InputException.cannot("read the " + kind, file, e);
        }
    }

    public static String lowerCaseName(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }
}
