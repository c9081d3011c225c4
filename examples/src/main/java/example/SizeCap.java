package example;

import haizea.config.plugin.Parameters;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Site;
import haizea.core.policy.AdmissionPolicy;
import java.util.Optional;

/** Turns away leases with too many VMs: by default, more than half as many as there are hosts. */
public final class SizeCap implements AdmissionPolicy {
    private final long most;

    public SizeCap(Site site, Parameters parameters) {
        most = parameters.whole("most-vms", site.hosts().count() / 2);
    }

    @Override
    public Optional<String> objection(LeaseRequest request) {
        return request.nodes().count() > most ? Optional.of("the limit is " + most + " VMs") : Optional.empty();
    }
}
