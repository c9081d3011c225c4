package example;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.config.options.Configuration;
import haizea.config.options.SchedulingOptions;
import haizea.core.accounting.Accounting;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Observers;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.settings.SchedulerSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExamplesTest {
    private static final Capacity CORE = Capacity.of(100, 1024);

    private final Site site =
            new Site(new Nodes(List.of(new NodeSet(3, Capacity.of(400, 4096)), new NodeSet(1, CORE))));
    private final Map<String, Double> figures = new HashMap<>();
    private Observers observers;

    private Scheduler scheduler(String options) {
        Configuration config = Configuration.of("[scheduling]\n" + options);
        SchedulerSettings settings = SchedulingOptions.settings(config, site);
        Ledger ledger = new Ledger() {
            @Override
            public void runFigure(String name, double value) {
                figures.put(name, value);
            }
        };
        observers = new Observers(List.of(new Accounting(ledger, SchedulingOptions.probes(config), site, settings, 0)));
        return new Scheduler(site, settings, 0, observers);
    }

    private static Lease submit(Scheduler scheduler, int id, Timing timing, int vms) {
        Lease lease = scheduler.submit(LeaseRequest.of(id, timing, Nodes.of(vms, CORE), true));
        scheduler.settle();
        return lease;
    }

    @Test
    void theCapFollowsTheSiteUnlessItIsGiven() {
        Timing now = Timing.immediate(0, 60);
        assertThat(submit(scheduler("policy-admission: example.SizeCap"), 1, now, 3)
                        .outcome()
                        .reason())
                .isEqualTo("the limit is 2 VMs");
        assertThat(submit(scheduler("policy-admission: example.SizeCap(most-vms=3)"), 1, now, 3)
                        .outcome())
                .isNull();
    }

    @Test
    void theShortestWaitsLeast() {
        Scheduler scheduler = scheduler("queue-order: example.ShortestFirst\nbackfilling: off");
        int id = 0;
        for (long seconds : new long[] {100, 900, 300, 300, 200}) {
            submit(scheduler, ++id, Timing.bestEffort(0, seconds), 13);
        }
        assertThat(scheduler.queue()).extracting(Lease::id).containsExactly(5, 3, 4, 2);
    }

    @Test
    void theFullestHostIsTaken() {
        Lease lease = submit(scheduler("policy-host-selection: example.FullestFirst"), 1, Timing.immediate(0, 60), 1);
        assertThat(lease.slot().placement().hostOfEachVm()).containsExactly(3);
    }

    @Test
    void theProbeCountsSuspensions() {
        Scheduler scheduler = scheduler("policy-preemption: ar-preempts-be\n[accounting]\nprobes: example.Suspensions");
        submit(scheduler, 1, Timing.bestEffort(0, 9000), 13);
        submit(scheduler, 2, Timing.reservation(0, 2000, 100), 13);
        submit(scheduler, 3, Timing.reservation(0, 5000, 100), 13);
        while (scheduler.unfinishedCount() > 0) {
            scheduler.advanceTo(scheduler.nextEvent());
            scheduler.settle();
        }
        observers.endRun(List.of(), scheduler.now());
        assertThat(figures).containsEntry("Total suspensions", 2.0);
    }

    @Test
    void theManualShowsTheCodeAndItsOutputAsTheyAre() throws IOException {
        PrintStream usual = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        try {
            System.setOut(new PrintStream(printed, true, UTF_8));
            Embedded.main(new String[0]);
        } finally {
            System.setOut(usual);
        }
        String manual = Files.readString(Path.of("../docs/extending.md"));
        assertThat(manual).contains("```\n" + printed.toString(UTF_8) + "```");

        String sources = Files.readString(Path.of("src/main/java/example/SizeCap.java"))
                + Files.readString(Path.of("src/main/java/example/Embedded.java"));
        assertThat(manual.split("```"))
                .filteredOn(part -> part.startsWith("java\n"))
                .hasSize(2)
                .allSatisfy(code -> assertThat(sources).containsIgnoringWhitespaces(code.substring("java".length())));
    }
}
