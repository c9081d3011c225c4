package haizea.formats.text;

import java.nio.file.Path;

/** A line of a file, or with line 0 the file as a whole. */
public record Place(String source, int line) {
    public Place(Path file, int line) {
        this(file.toString(), line);
    }

    @Override
    public String toString() {
        return line > 0 ? source + ":" + line : source;
    }
}
