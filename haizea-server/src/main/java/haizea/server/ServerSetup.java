package haizea.server;

import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.PlacementOptions;
import haizea.config.trace.Trace;
import haizea.config.trace.WorkloadFiles;
import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** What a configuration says about a server's site and store. */
public final class ServerSetup {
    private ServerSetup() {}

    /** Beside {@code persistence-file}, so that Haizea's own file of that name is left alone. */
    public static Optional<Path> storeFolder(Configuration config) {
        Path file = config.get(Options.PERSISTENCE_FILE);
        return file.toString().equalsIgnoreCase("none") ? Optional.empty() : Optional.of(Path.of(file + ".d"));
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
