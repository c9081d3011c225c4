package haizea.tools.export;

import haizea.core.accounting.LeaseRow;
import haizea.core.accounting.Step;
import haizea.formats.data.DataVisitor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** The tables that describe one run in full. Hosts and VMs count from 1 here. */
final class Exports {
    private Exports() {}

    static void leases(DataFile file, Csv csv) {
        List<LeaseRow> rows = new ArrayList<>();
        file.visit(new DataVisitor() {
            @Override
            public void lease(LeaseRow row) {
                rows.add(row);
            }
        });
        rows.sort(Comparator.comparingInt(LeaseRow::id));
        csv.row("lease_id", "type", "state", "submit", "start", "end", "ran", "vms", "user", "reason");
        for (LeaseRow row : rows) {
            boolean ran = row.ran() > 0;
            csv.row(
                    Integer.toString(row.id()),
                    row.type(),
                    row.state(),
                    Long.toString(row.submit()),
                    ran ? Long.toString(row.start()) : "",
                    ran ? Long.toString(row.end()) : "",
                    ran ? Long.toString(row.ran()) : "",
                    Integer.toString(row.vms()),
                    Csv.text(row.user()),
                    Csv.text(row.reason()));
        }
    }

    static void schedule(DataFile file, Csv csv) {
        if (!file.hasSchedule()) {
            throw file.problem(
                    "the run did not record its schedule; add 'schedule' to [accounting] probes and run it again");
        }
        csv.row("lease_id", "vm", "host", "phase", "start", "end");
        file.visit(new DataVisitor() {
            @Override
            public void step(Step step) {
                String lease = Integer.toString(step.lease());
                String start = Long.toString(step.start());
                String end = Long.toString(step.end());
                for (int i = 0; i < step.hosts() * step.vmsPerHost(); i++) {
                    String host = Integer.toString(step.firstHost() + i / step.vmsPerHost() + 1);
                    csv.row(
                            lease,
                            Integer.toString(step.firstVm() + i + 1),
                            host,
                            step.phase().label(),
                            start,
                            end);
                }
            }
        });
    }

    static void options(DataFile file, Csv csv) {
        csv.row("name", "value");
        csv.row("version", file.run().version());
        file.run().inputHashes().forEach((option, hash) -> csv.row("sha256." + option, hash));
        file.run().options().forEach((name, value) -> csv.row(name, Csv.text(value)));
    }
}
