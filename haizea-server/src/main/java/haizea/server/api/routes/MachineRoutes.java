package haizea.server.api.routes;

import haizea.core.lease.Nodes;
import haizea.formats.json.JsonField;
import haizea.server.access.TokenFile;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.ImageList;
import haizea.server.api.answers.Receipts;
import haizea.server.api.answers.UnclaimedDiskList;
import haizea.server.engine.Refusal;
import haizea.server.http.Reply;
import haizea.server.service.MachineService;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Real VMs, their kept disks, and images. */
public final class MachineRoutes implements Api.Routes {
    private static final int PART_BYTES = 65_536;
    private static final JsonField<Integer> ONLY_VM =
            JsonField.integer("vm", "Only this one, from 1.", 1, Nodes.MAX_COUNT);
    private static final JsonField<Boolean> HARD = JsonField.flag("hard", "Without asking the guest.");
    private static final JsonField<Integer> LEASE =
            JsonField.integer("lease", "Whose disk.", 1, Integer.MAX_VALUE).required();
    private static final JsonField<Integer> VM =
            JsonField.integer("vm", "From 1.", 1, Nodes.MAX_COUNT).orElse(1);
    private static final JsonField<String> IMAGE_NAME =
            JsonField.text("name", "The image's.").required();
    private static final JsonField<String> USER =
            JsonField.text("user", "Who gets it.", TokenFile::checkedUser).required();
    private static final JsonField<String> HOST =
            JsonField.text("host", "Needed only if several hosts have a disk of that name.");

    private final @Nullable MachineService machines;

    /** Null if the hosts are simulated. */
    public MachineRoutes(@Nullable MachineService machines) {
        this.machines = machines;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of(
                        "rebootLease",
                        "POST leases/{id}/reboot",
                        "Reboots a lease's VMs.",
                        Receipts.Numbered.class,
                        ONLY_VM,
                        HARD),
                request -> machines()
                        .reboot(
                                request.caller(),
                                request.number(1),
                                request.fields().find(ONLY_VM).orElse(0),
                                request.fields().isSet(HARD))
                        .thenApply(Receipts.Numbered::new));
        api.add(
                Operation.of(
                        "deleteDisks",
                        "DELETE leases/{id}/disks",
                        "Deletes a finished lease's disks.",
                        Receipts.Numbered.class),
                request -> machines()
                        .deleteDisks(request.caller(), request.number(1))
                        .thenApply(Receipts.Numbered::new));
        api.addStreaming(
                Operation.of("downloadDisk", "GET leases/{id}/disks/{vm}", "A kept disk, as qcow2.", InputStream.class),
                request -> machines()
                        .readDisk(request.caller(), request.number(1), request.number(2))
                        .thenApply(this::download));
        addImages(api);
        addUnclaimedDisks(api);
    }

    private void addImages(Api api) {
        api.add(
                Operation.of(
                        "saveImage",
                        "POST images",
                        "Saves a kept disk as a private image.",
                        Receipts.Named.class,
                        LEASE,
                        VM,
                        IMAGE_NAME),
                request -> machines()
                        .saveImage(
                                request.caller(),
                                request.fields().get(LEASE),
                                request.fields().get(VM),
                                request.fields().get(IMAGE_NAME))
                        .thenApply(Receipts.Named::new));
        api.add(
                Operation.of("listImages", "GET images", "The images that the caller may boot.", ImageList.class),
                request -> machines().images(request.caller()).thenApply(ImageList::of));
        api.add(
                Operation.of("deleteImage", "DELETE images/{name}", "Deletes a private image.", Receipts.Named.class),
                request -> machines()
                        .deleteImage(request.caller(), request.part(1))
                        .thenApply(Receipts.Named::new));
    }

    private void addUnclaimedDisks(Api api) {
        api.add(
                Operation.of(
                        "listUnclaimedDisks",
                        "GET unclaimed-disks",
                        "The disks that no lease has, for admins.",
                        UnclaimedDiskList.class),
                request -> machines().unclaimedDisks(request.caller()).thenApply(UnclaimedDiskList::of));
        api.addStreaming(
                Operation.of(
                        "downloadUnclaimedDisk",
                        "GET unclaimed-disks/{name}",
                        "One of them, as qcow2.",
                        InputStream.class,
                        HOST),
                request -> machines()
                        .readUnclaimed(request.caller(), request.part(1), host(request))
                        .thenApply(this::download));
        api.add(
                Operation.of(
                        "saveUnclaimedDisk",
                        "POST unclaimed-disks/{name}/images",
                        "Gives a user a copy, as a private image.",
                        Receipts.Named.class,
                        USER,
                        IMAGE_NAME,
                        HOST),
                request -> machines()
                        .saveUnclaimed(
                                request.caller(),
                                request.part(1),
                                host(request),
                                request.fields().get(USER),
                                request.fields().get(IMAGE_NAME))
                        .thenApply(Receipts.Named::new));
        api.add(
                Operation.of(
                        "deleteUnclaimedDisk",
                        "DELETE unclaimed-disks/{name}",
                        "Deletes one of them.",
                        Receipts.Named.class,
                        HOST),
                request -> machines()
                        .deleteUnclaimed(request.caller(), request.part(1), host(request))
                        .thenApply(Receipts.Named::new));
    }

    private static String host(ApiRequest request) {
        return request.fields().find(HOST).orElse("");
    }

    private Reply download(InputStream disk) {
        return Reply.of(HttpURLConnection.HTTP_OK, "application/octet-stream", new byte[0])
                .followedBy(parts(disk));
    }

    private MachineService machines() {
        if (machines == null) {
            throw new Refusal(
                    Refusal.Kind.NOT_SUPPORTED, "this server's hosts are simulated, so it has no VMs, disks or images");
        }
        return machines;
    }

    private Reply.Parts parts(InputStream in) {
        Executor workers = machines().workers();
        return new Reply.Parts() {
            private CompletableFuture<byte[]> latest = CompletableFuture.completedFuture(new byte[0]);

            @Override
            public CompletableFuture<byte[]> next() {
                latest = CompletableFuture.supplyAsync(() -> Uncheck.get(() -> in.readNBytes(PART_BYTES)), workers);
                return latest;
            }

            @Override
            public void close() {
                var unused = latest.whenCompleteAsync((part, failure) -> IOUtils.closeQuietly(in), workers);
            }
        };
    }
}
