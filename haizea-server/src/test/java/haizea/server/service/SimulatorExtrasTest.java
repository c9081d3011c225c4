package haizea.server.service;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Price;
import haizea.core.placement.Workloads;
import haizea.formats.request.LeaseSpec;
import haizea.server.access.Caller;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SimulatorExtrasTest {
    @Test
    void realHostsSeeNoneOfThem() {
        Map<String, String> seen = new HashMap<>();
        SubmissionService service =
                new SubmissionService(null, new SubmissionService.Bounds(10, 10), new SubmissionService.Intake() {
                    @Override
                    public CompletableFuture<LeaseRequest> admit(Caller caller, LeaseRequest request) {
                        seen.putAll(request.extras());
                        return new CompletableFuture<>();
                    }

                    @Override
                    public void requireRoom(LeaseRequest request) {}
                });
        LeaseSpec lease = LeaseSpec.builder()
                .nodes(Nodes.of(1, Capacity.of(100, 1024)))
                .seconds(60)
                .extras(Map.of(Price.USER_RATE, "0", Workloads.WORK, "5", Workloads.CPU_LOAD, "7", "course", "cs1"))
                .build();

        service.preview(Caller.ANONYMOUS, new Submission(lease, ZoneOffset.UTC, null, false));

        assertThat(seen).isEqualTo(Map.of("course", "cs1"));
    }
}
