package haizea.server;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.PlacementOptions;
import haizea.core.lease.Capacity;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.text.EnvironmentException;
import haizea.server.engine.Enactor;
import haizea.server.hosts.ServerPort;
import haizea.server.hosts.SupervisorThread;
import haizea.server.store.StoreException;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.stream.Collectors;

/** The parts that a server has only with real hosts, and how they start. */
record RealHosts(ServerPort port, SupervisorThread supervisor) {
    /** Claims the store for this kind of hosts. The supervisor does not run yet. */
    static RealHosts of(Hypervisor hypervisor, ServerPort port, Configuration config, Clock clock) {
        try {
            port.claimStore(config.get(Options.MODE));
        } catch (IOException e) {
            throw new StoreException("the store cannot be written", e);
        }
        return new RealHosts(port, new SupervisorThread(hypervisor, port, config, clock));
    }

    /** Returns once the hosts have been heard, and warns of those that take no leases. */
    Enactor connect(Configuration config, Console console) {
        List<String> problems = supervisor.start();
        if (!supervisor.hasCapacity()) {
            throw new EnvironmentException("no host can run a VM"
                    + problems.stream()
                            .limit(1)
                            .map(problem -> " (" + problem + ")")
                            .collect(Collectors.joining()) + "; haizea --check says how to mend that");
        }
        Enactor enactor = supervisor.enactor(site -> PlacementOptions.site(config, site));
        for (Enactor.Host host : enactor.hosts()) {
            boolean isRetired = host.condition().status() == HostCondition.Status.CLOSED
                    && host.capacity().equals(Capacity.NOTHING);
            if (!host.problem().isEmpty() && !isRetired) {
                console.warn(host.name() + ": " + host.problem());
            }
        }
        return enactor;
    }
}
