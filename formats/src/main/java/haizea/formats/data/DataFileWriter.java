package haizea.formats.data;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;
import haizea.core.accounting.LeaseRow;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Step;
import haizea.core.lease.Capacity;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.formats.io.WholeFile;
import haizea.formats.text.EnvironmentException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes figures as they come, so that a run's memory does not grow with its results. */
public final class DataFileWriter implements Ledger, AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 16;

    private interface Writing {
        void run() throws IOException;
    }

    private final Path path;
    private final WholeFile file;
    private final JsonGenerator out;
    private final Map<String, Integer> columns = new HashMap<>();
    private int counters;

    public DataFileWriter(Path path) {
        this.path = path;
        try {
            file = new WholeFile(path).removedOnExit();
            out = new CBORFactory().createGenerator(new BufferedOutputStream(file.stream(), BUFFER_BYTES));
            out.writeString(DataFormat.SIGNATURE);
            out.writeNumber(DataFormat.VERSION);
        } catch (IOException e) {
            throw failed(e);
        }
    }

    @Override
    public int counter(String name, boolean timeWeighted) {
        record(DataFormat.COUNTER, () -> {
            out.writeString(name);
            out.writeBoolean(timeWeighted);
        });
        return counters++;
    }

    @Override
    public void sample(int counter, long time, double value) {
        record(DataFormat.SAMPLE, () -> {
            out.writeNumber(counter);
            out.writeNumber(time);
            number(value);
        });
    }

    @Override
    public int column(String name) {
        Integer known = columns.putIfAbsent(name, columns.size());
        if (known != null) {
            return known;
        }
        record(DataFormat.COLUMN, () -> out.writeString(name));
        return columns.size() - 1;
    }

    @Override
    public void leaseFigure(int lease, int column, double value) {
        record(DataFormat.LEASE_VALUE, () -> {
            out.writeNumber(lease);
            out.writeNumber(column);
            number(value);
        });
    }

    @Override
    public void leaseText(int lease, int column, String value) {
        record(DataFormat.LEASE_VALUE, () -> {
            out.writeNumber(lease);
            out.writeNumber(column);
            out.writeString(value);
        });
    }

    @Override
    public void runFigure(String name, double value) {
        record(DataFormat.RUN_FIGURE, () -> {
            out.writeString(name);
            number(value);
        });
    }

    @Override
    public void lease(LeaseRow row) {
        record(DataFormat.LEASE, () -> {
            out.writeNumber(row.id());
            out.writeString(row.type());
            out.writeString(row.state());
            numbers(row.submit(), row.start(), row.end(), row.ran(), row.vms());
            out.writeString(row.user());
            out.writeString(row.reason());
        });
    }

    @Override
    public void recordsSchedule() {
        record(DataFormat.SCHEDULE, () -> {});
    }

    @Override
    public void hosts(Nodes hosts) {
        record(DataFormat.HOSTS, () -> cpuOfSets(hosts));
    }

    @Override
    public void vms(int lease, Nodes vms) {
        if (vms.sets().size() > 1 || vms.totalCpu() != DataFormat.ONE_CORE * vms.count()) {
            record(DataFormat.VMS, () -> {
                out.writeNumber(lease);
                cpuOfSets(vms);
            });
        }
    }

    private void cpuOfSets(Nodes nodes) throws IOException {
        out.writeStartArray();
        for (NodeSet set : nodes.sets()) {
            numbers(set.count(), set.each().amount(Capacity.CPU));
        }
        out.writeEndArray();
    }

    @Override
    public void step(Step step) {
        record(DataFormat.STEP, () -> {
            out.writeNumber(step.lease());
            out.writeString(step.phase().label());
            numbers(step.firstVm(), step.firstHost(), step.hosts(), step.vmsPerHost(), step.start(), step.end());
        });
    }

    /** Puts the file in its place. Without this, closing leaves what was there before. */
    public void commit(RunDescription run) {
        record(DataFormat.DESCRIPTION, () -> {
            out.writeString(run.version());
            for (Map<String, String> map : List.of(run.attributes(), run.options(), run.inputHashes())) {
                out.writeStartObject();
                for (Map.Entry<String, String> entry : map.entrySet()) {
                    out.writeStringField(entry.getKey(), entry.getValue());
                }
                out.writeEndObject();
            }
        });
        try {
            out.flush();
            file.commit();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private void record(int tag, Writing fields) {
        try {
            out.writeStartArray();
            out.writeNumber(tag);
            fields.run();
            out.writeEndArray();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private void number(double value) throws IOException {
        if (value == (double) (long) value) {
            out.writeNumber((long) value);
        } else {
            out.writeNumber(value);
        }
    }

    private void numbers(long... values) throws IOException {
        for (long value : values) {
            out.writeNumber(value);
        }
    }

    private EnvironmentException failed(IOException cause) {
        return EnvironmentException.cannot("write the data file", path, cause);
    }
}
