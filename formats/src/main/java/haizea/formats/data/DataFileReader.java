package haizea.formats.data;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import haizea.core.accounting.LeaseRow;
import haizea.core.accounting.Phase;
import haizea.core.accounting.Step;
import haizea.core.lease.Capacity;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.formats.io.InputFiles;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a data file as a stream. */
public final class DataFileReader {
    private final JsonParser in;
    private final DataVisitor visitor;
    private final List<String> counters = new ArrayList<>();
    private final List<String> columns = new ArrayList<>();

    private DataFileReader(JsonParser in, DataVisitor visitor) {
        this.in = in;
        this.visitor = visitor;
    }

    public static RunDescription read(Path file, DataVisitor visitor) {
        Place place = new Place(file, 0);
        try (InputStream bytes = new BufferedInputStream(InputFiles.bytes(file));
                JsonParser in = new CBORFactory().createParser(bytes)) {
            if (!hasSignature(in)) {
                throw new InputException(
                        place,
                        "this is not one of our data files. Haizea's own cannot be read: replay its configuration here");
            }
            int version = in.nextIntValue(0);
            if (version > DataFormat.VERSION) {
                throw new InputException(
                        place,
                        "the data file has format " + version + ", from a later release; this one reads up to "
                                + DataFormat.VERSION);
            }
            return new DataFileReader(in, visitor).records();
        } catch (JsonProcessingException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new InputException(place, "the data file is damaged or cut short");
        } catch (IOException e) {
            throw InputException.cannot("read the data file", file, e);
        }
    }

    /** The files of a folder that are named as data files are, in the order of their names. */
    public static List<Path> filesIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> InputFiles.lowerCaseName(file).endsWith(".dat"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw InputException.cannot("read the folder", folder, e);
        }
    }

    /** Whether writing a data file there would destroy nothing but an earlier one. */
    public static boolean isOursOrEmpty(Path file) {
        try (InputStream bytes = Files.newInputStream(file);
                JsonParser in = new CBORFactory().createParser(bytes)) {
            return Files.size(file) == 0 || hasSignature(in);
        } catch (IOException e) {
            return e instanceof NoSuchFileException;
        }
    }

    private static boolean hasSignature(JsonParser in) throws IOException {
        try {
            return DataFormat.SIGNATURE.equals(in.nextTextValue());
        } catch (JsonProcessingException e) {
            return false;
        }
    }

    private RunDescription records() throws IOException {
        while (true) {
            expect(JsonToken.START_ARRAY);
            int tag = integer();
            if (tag == DataFormat.DESCRIPTION) {
                RunDescription run = new RunDescription(text(), map(), map(), map());
                expect(JsonToken.END_ARRAY);
                return run;
            }
            record(tag);
            expect(JsonToken.END_ARRAY);
        }
    }

    private void record(int tag) throws IOException {
        switch (tag) {
            case DataFormat.COUNTER -> visitor.counter(declared(counters), in.nextToken() == JsonToken.VALUE_TRUE);
            case DataFormat.SAMPLE -> visitor.sample(counters.get(integer()), whole(), number());
            case DataFormat.COLUMN -> visitor.column(declared(columns));
            case DataFormat.LEASE_VALUE -> leaseValue(integer(), columns.get(integer()));
            case DataFormat.RUN_FIGURE -> visitor.runFigure(text(), number());
            case DataFormat.LEASE ->
                visitor.lease(new LeaseRow(
                        integer(), text(), text(), whole(), whole(), whole(), whole(), integer(), text(), text()));
            case DataFormat.SCHEDULE -> visitor.recordsSchedule();
            case DataFormat.HOSTS -> visitor.hosts(nodes());
            case DataFormat.VMS -> visitor.vms(integer(), nodes());
            case DataFormat.STEP ->
                visitor.step(new Step(
                        integer(), Phase.of(text()), integer(), integer(), integer(), integer(), whole(), whole()));
            default -> throw new JsonParseException(in, "Unknown record " + tag);
        }
    }

    private void leaseValue(int lease, String column) throws IOException {
        if (in.nextToken() == JsonToken.VALUE_STRING) {
            visitor.leaseText(lease, column, in.getText());
        } else {
            visitor.leaseFigure(lease, column, in.getDoubleValue());
        }
    }

    private Nodes nodes() throws IOException {
        expect(JsonToken.START_ARRAY);
        List<NodeSet> sets = new ArrayList<>();
        while (in.nextToken() == JsonToken.VALUE_NUMBER_INT) {
            sets.add(new NodeSet(in.getIntValue(), new Capacity(Map.of(Capacity.CPU, whole()))));
        }
        return new Nodes(sets);
    }

    private String declared(List<String> names) throws IOException {
        String name = text();
        names.add(name);
        return name;
    }

    private Map<String, String> map() throws IOException {
        expect(JsonToken.START_OBJECT);
        Map<String, String> map = new LinkedHashMap<>();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            map.put(name, text());
        }
        return map;
    }

    private String text() throws IOException {
        expect(JsonToken.VALUE_STRING);
        return in.getText();
    }

    private int integer() throws IOException {
        expect(JsonToken.VALUE_NUMBER_INT);
        return in.getIntValue();
    }

    private long whole() throws IOException {
        expect(JsonToken.VALUE_NUMBER_INT);
        return in.getLongValue();
    }

    private double number() throws IOException {
        in.nextToken();
        return in.getDoubleValue();
    }

    private void expect(JsonToken token) throws IOException {
        if (in.nextToken() != token) {
            throw new JsonParseException(in, "Expected " + token);
        }
    }
}
