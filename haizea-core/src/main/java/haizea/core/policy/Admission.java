package haizea.core.policy;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import java.util.Optional;

/** The built-in admission policies. */
public enum Admission implements AdmissionPolicy {
    ACCEPT_ALL,
    NO_RESERVATIONS;

    @Override
    public Optional<String> objection(LeaseRequest request) {
        return this == NO_RESERVATIONS && request.type() == LeaseType.ADVANCE_RESERVATION
                ? Optional.of("this site takes no advance reservations")
                : Optional.empty();
    }
}
