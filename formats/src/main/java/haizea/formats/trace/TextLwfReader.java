package haizea.formats.trace;

import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.formats.io.InputFiles;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads the text format that Haizea's traces had before XML: a lease a line. */
public final class TextLwfReader {
    private static final List<String> FIELDS = List.of(
            "arrival", "start", "duration", "real duration", "VMs", "cores", "memory", "disk", "image", "image size");
    private static final Pattern WORD = Pattern.compile("[^\\s\\u00a0]+");
    private static final int MAX_LINE = 1 << 16;
    private static final long BEST_EFFORT = -1;

    private final Path file;
    private final StringBuilder text = new StringBuilder();
    private List<String> words = List.of();
    private boolean afterReturn;
    private int line;
    private int count;
    private int clipped;

    private TextLwfReader(Path file) {
        this.file = file;
    }

    /** Hands the leases over, numbered from 1, and returns notes for the user. */
    public static List<String> scan(Path file, Consumer<TraceEntry> leases) {
        TextLwfReader reader = new TextLwfReader(file);
        try (Reader in = new BufferedReader(InputFiles.text(file))) {
            while (reader.nextLine(in)) {
                if (!reader.words.isEmpty()) {
                    leases.accept(reader.lease());
                }
            }
        } catch (IOException e) {
            throw InputException.cannot("read it", file, e);
        }
        if (reader.count == 0) {
            throw new InputException(new Place(file, 0), "it has no leases");
        }
        return List.of(Words.count(reader.clipped, "lease") + " clipped to the duration");
    }

    /** Not {@link BufferedReader#readLine}, which has no limit. */
    private boolean nextLine(Reader in) throws IOException {
        line++;
        text.setLength(0);
        int next = in.read();
        for (next = afterReturn && next == '\n' ? in.read() : next;
                next >= 0 && next != '\n' && next != '\r';
                next = in.read()) {
            if (text.append((char) next).length() > MAX_LINE) {
                throw problem("the line is longer than the limit of " + MAX_LINE + " characters");
            }
        }
        afterReturn = next == '\r';
        words = WORD.matcher(text)
                .results()
                .map(MatchResult::group)
                .takeWhile(word -> !word.startsWith("#"))
                .toList();
        return next >= 0 || !text.isEmpty();
    }

    private TraceEntry lease() {
        if (words.get(0).startsWith("<")) {
            throw problem("this is XML already");
        }
        if (words.size() != FIELDS.size()) {
            throw problem("expected " + FIELDS.size() + " fields with spaces or tabs between them ("
                    + String.join(", ", FIELDS) + "), and this line has " + words.size());
        }
        long arrival = whole("arrival", 0, Times.MAX_SECONDS);
        long start = whole("start", BEST_EFFORT, Times.MAX_SECONDS);
        long duration = whole("duration", 1, Times.MAX_SECONDS);
        long realSeconds = whole("real duration", 0, Times.MAX_SECONDS);
        clipped += realSeconds > duration ? 1 : 0;
        LeaseSpec.Builder lease = LeaseSpec.builder()
                .start(start == BEST_EFFORT ? When.BEST_EFFORT : When.at(start))
                .preemptible(start == BEST_EFFORT)
                .seconds(duration)
                .vms((int) whole("VMs", 1, Nodes.MAX_COUNT))
                .cpu(field("cores", Values::cores))
                .memory(whole("memory", 0, Capacity.MAX_AMOUNT));
        long disk = whole("disk", 0, Capacity.MAX_AMOUNT);
        LeaseRequest request = lease.resources(disk == 0 ? Map.of() : Map.of("Disk", disk))
                .image(words.get(FIELDS.indexOf("image")))
                .imageMegabytes(whole("image size", 0, Capacity.MAX_AMOUNT))
                .build()
                .toRequest(++count, arrival);
        return new TraceEntry(request, realSeconds, line);
    }

    private long whole(String name, long least, long most) {
        return field(name, word -> Values.whole(word, least, most));
    }

    private long field(String name, ToLongFunction<String> parser) {
        int index = FIELDS.indexOf(name);
        try {
            return parser.applyAsLong(words.get(index));
        } catch (IllegalArgumentException e) {
            throw problem("field " + (index + 1) + " (" + name + ") is " + Words.quote(words.get(index)) + ": "
                    + e.getMessage());
        }
    }

    private InputException problem(String problem) {
        return new InputException(new Place(file, line), problem);
    }
}
