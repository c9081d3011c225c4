package haizea.server;

import static java.util.Objects.requireNonNull;

import haizea.config.options.Configuration;
import haizea.config.options.EventOptions;
import haizea.config.options.LimitOptions;
import haizea.config.options.Options;
import haizea.config.options.PlacementOptions;
import haizea.config.options.SchedulingOptions;
import haizea.config.workload.WorkloadFiles;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.enactment.spi.Finding;
import haizea.formats.trace.Trace;
import haizea.server.hosts.ServerPort;
import haizea.server.http.Endpoint;
import haizea.server.store.Snapshot;
import haizea.server.webhook.Webhook;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What a configuration says about a server's site and store. */
public final class ServerSetup {
    /** Stands in for real hosts until they are known. */
    static final Site NO_HOSTS = new Site(Nodes.of(1, Capacity.NOTHING));

    private ServerSetup() {}

    /** Beside {@code persistence-file}, so that Haizea's own file of that name is left alone. */
    public static Optional<Path> storeFolder(Configuration config) {
        Path file = config.get(Options.PERSISTENCE_FILE);
        return file.toString().equalsIgnoreCase("none") ? Optional.empty() : Optional.of(Path.of(file + ".d"));
    }

    /** What can be told without starting a server. */
    public static List<Finding> check(Configuration config, Consumer<String> warnings) {
        List<Finding> findings = new ArrayList<>();
        Site site = config.hasRealHosts() ? NO_HOSTS : site(config, warnings);
        SchedulingOptions.settings(config, site);
        SchedulingOptions.probes(config);
        if (!config.hasRealHosts()) {
            LimitOptions.warnOfUnknownResources(config, site, warnings);
        }

        webhook(config);
        Endpoint endpoint = Endpoint.of(config);
        findings.add(Finding.ok("configuration " + config.file() + ", for "
                + endpoint.url(endpoint.address().getPort())));
        Path folder = storeFolder(config).map(Path::toAbsolutePath).orElse(null);
        if (folder == null) {
            if (config.hasRealHosts()) {
                findings.add(Finding.warning(
                        "there is no store, so a restart forgets the leases and leaves their VMs running",
                        "set persistence-file"));
            }
            return findings;
        }
        Path existing = folder;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        findings.add(
                Files.isDirectory(existing) && Files.isWritable(existing)
                        ? Finding.ok("store " + folder)
                        : Finding.problem(
                                "store " + folder + ": " + existing + " cannot be written",
                                "give this user that folder, or set another persistence-file"));
        return findings;
    }

    static Optional<Webhook.Target> webhook(Configuration config) {
        return config.find(EventOptions.WEBHOOK_FILE)
                .map(file -> Webhook.Target.read(config.inputFile(EventOptions.WEBHOOK_FILE, file)));
    }

    static Site site(Configuration config, Consumer<String> warnings) {
        Site site = config.get(Options.RESOURCES).load(config, warnings).orElse(null);
        if (config.find(Options.TRACEFILE).isPresent()) {
            warnings.accept(
                    "the trace is not replayed, because the clock is real; for a replay, set [simulation] clock: simulated");
            site = site != null
                    ? site
                    : Trace.read(WorkloadFiles.of(config).trace(), warnings).site();
        }
        if (site == null) {
            throw config.problem(
                    Options.RESOURCES,
                    "the server needs hosts; give [simulation] resources, such as '4 CPU:100 Memory:1024'");
        }
        return PlacementOptions.site(config, site);
    }

    /** Simulated leases would start real VMs, and real VMs would be left with nobody to stop them. */
    static void refuseOtherMode(Configuration config, Snapshot stored) {
        String mode = config.get(Options.MODE).name().toLowerCase(Locale.ROOT);
        Optional<String> claimed = stored.records().get(ServerPort.MODE).map(ServerPort.HostMode::name);
        String earlier = claimed.orElse("simulated");
        if (!mode.equals(earlier) && (!stored.live().isEmpty() || claimed.isPresent())) {
            throw config.problem(
                    Options.MODE,
                    "the store belongs to a server with mode: " + earlier
                            + "; give this one a persistence-file of its own");
        }
    }

    /** Hosts without any CPU or memory are a slip, and starting on them would fail the stored leases for good. */
    static void refuseMistypedSite(Configuration config, Site site, Collection<Lease> stored) {
        for (String resource : List.of(Capacity.CPU, Capacity.MEMORY)) {
            Predicate<Nodes> has =
                    nodes -> nodes.sets().stream().anyMatch(set -> set.each().amount(resource) > 0);
            if (!has.test(site.hosts())
                    && stored.stream()
                            .anyMatch(lease -> has.test(lease.request().nodes()))) {
                throw config.problem(
                        Options.RESOURCES,
                        "no host has any " + resource + ", which stored leases need; is it mistyped?");
            }
        }
    }
}
