package haizea.core.policy;

import haizea.core.lease.LeaseRequest;
import java.util.Optional;

/** Decides whether a request is considered at all. */
public interface AdmissionPolicy {
    /** Why the request is turned away, or nothing if it may be planned. */
    Optional<String> objection(LeaseRequest request);
}
