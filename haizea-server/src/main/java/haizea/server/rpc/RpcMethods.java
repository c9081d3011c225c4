package haizea.server.rpc;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Capacity;
import haizea.core.scheduling.Scheduler;
import haizea.formats.request.LeaseSpec;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.Words;
import haizea.formats.xml.LeaseXml;
import haizea.formats.xmlrpc.Call;
import haizea.formats.xmlrpc.Fault;
import haizea.formats.xmlrpc.XmlRpcReader;
import haizea.formats.xmlrpc.XmlRpcWriter;
import haizea.server.access.Caller;
import haizea.server.engine.Enactor;
import haizea.server.engine.Idempotency;
import haizea.server.engine.Refusal;
import haizea.server.http.Reply;
import haizea.server.service.LeaseService;
import haizea.server.service.Submission;
import haizea.server.service.SubmissionService;
import java.io.ByteArrayInputStream;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Haizea's XML-RPC methods. */
public final class RpcMethods {
    private static final int PART_BYTES = 65_536;
    private static final int VM_ENDED = 0;

    private final LeaseService leases;
    private final Enactor enactor;
    private final SubmissionService submissions;
    private final ZoneId zone;
    private final LeasePrinter printer;

    public RpcMethods(LeaseService leases, SubmissionService submissions, Enactor enactor, ZoneId zone) {
        this.submissions = submissions;
        this.zone = zone;
        this.leases = leases;
        this.enactor = enactor;
        this.printer = new LeasePrinter(zone);
    }

    /** Whatever the caller did wrong is a fault in the reply. */
    public CompletableFuture<Reply> answer(Caller caller, byte[] body) {
        try {
            return dispatch(caller, XmlRpcReader.call(new ByteArrayInputStream(body)))
                    .exceptionally(e -> fault(requireNonNullElse(e.getCause(), e)));
        } catch (Fault | Refusal | ExplainedException e) {
            return CompletableFuture.completedFuture(fault(e));
        }
    }

    private CompletableFuture<Reply> dispatch(Caller caller, Call call) {
        return switch (call.method()) {
            case "test_func" -> now(result(0));
            case "create_lease" ->
                submissions
                        .submit(caller, new Submission(lease(call), zone, null, false), Idempotency.NONE)
                        .thenApply(ids -> result(ids.get(0)));
            case "cancel_lease" ->
                leases.cancel(caller, integer(call, 0, 1, "a lease id")).thenApply(id -> result(0));
            case "get_lease" -> now(result(printer.print(leases.lease(integer(call, 0, 1, "a lease id")))));
            case "get_leases" -> now(array(leases.unfinished().map(printer::print)));
            case "get_queue" ->
                leases.ask(Scheduler::queue)
                        .thenApplyAsync(queue -> array(queue.stream().map(printer::print)));
            case "get_hosts" -> now(array(hosts()));
            case "notify_event" -> notifyEvent(caller, call);
            default -> throw new Fault(Fault.UNKNOWN_METHOD, "there is no method " + Words.quote(call.method()));
        };
    }

    private CompletableFuture<Reply> notifyEvent(Caller caller, Call call) {
        String expected = "a lease id, an enactment id and an event";
        int event = integer(call, 2, 3, expected);
        if (event != VM_ENDED) {
            throw new Fault(
                    Fault.BAD_PARAMETERS, "there is no event " + event + "; " + VM_ENDED + " says that a VM ended");
        }
        return leases.end(caller, integer(call, 0, 3, expected)).thenApply(id -> result(0));
    }

    private Stream<Map<String, Object>> hosts() {
        List<Enactor.Host> hosts = enactor.hosts();
        return IntStream.rangeClosed(1, hosts.size()).mapToObj(id -> {
            Enactor.Host host = hosts.get(id - 1);
            Map<String, Object> fields = new TreeMap<>(Map.of(
                    "id",
                    id,
                    "hostname",
                    host.name(),
                    "cpu",
                    host.capacity().amount(Capacity.CPU),
                    "mem",
                    host.capacity().amount(Capacity.MEMORY)));
            if (!host.problem().isEmpty()) {
                fields.put("problem", host.problem());
            }
            return fields;
        });
    }

    private LeaseSpec lease(Call call) {
        if (call.parameters().size() != 1 || !(call.parameters().get(0) instanceof String text)) {
            throw new Fault(Fault.BAD_PARAMETERS, "create_lease takes one string: the lease's XML");
        }
        return LeaseXml.read(text, zone);
    }

    private static int integer(Call call, int index, int count, String expected) {
        if (call.parameters().size() == count
                && call.parameters().get(index) instanceof Long number
                && number == number.intValue()) {
            return number.intValue();
        }
        throw new Fault(
                Fault.BAD_PARAMETERS,
                call.method() + " takes " + expected + ", as " + (count == 1 ? "an integer" : "integers"));
    }

    private static CompletableFuture<Reply> now(Reply reply) {
        return CompletableFuture.completedFuture(reply);
    }

    private static Reply result(Object value) {
        return Reply.xml(XmlRpcWriter.response(value));
    }

    private static Reply fault(Throwable cause) {
        int code = cause instanceof Fault fault
                ? fault.code()
                : Refusal.of(cause)
                        .orElseThrow(() -> new CompletionException(cause))
                        .kind()
                        .status();
        // A parser's message may quote the very character that XML cannot carry.
        String message = String.valueOf(cause.getMessage()).replaceAll("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}]", " ");
        return Reply.xml(XmlRpcWriter.fault(new Fault(code, message)));
    }

    private static Reply array(Stream<?> stream) {
        Iterator<?> values = stream.iterator();
        XmlRpcWriter writer = XmlRpcWriter.arrayResponse();
        AtomicBoolean finished = new AtomicBoolean();
        Supplier<byte[]> parts = () -> {
            while (values.hasNext() && writer.size() < PART_BYTES) {
                writer.add(values.next());
            }
            finished.set(!values.hasNext());
            return finished.get() ? writer.finish() : writer.take();
        };
        Reply reply = Reply.xml(parts.get());
        return finished.get()
                ? reply
                : reply.followedBy(() -> CompletableFuture.completedFuture(finished.get() ? new byte[0] : parts.get()));
    }
}
