package haizea.server.api;

import haizea.core.lease.Nodes;
import haizea.enactment.disks.UnclaimedDisks;
import haizea.enactment.spi.Disks;
import haizea.formats.text.Values;
import haizea.server.access.TokenFile;
import haizea.server.engine.Refusal;
import haizea.server.http.Reply;
import haizea.server.service.MachineService;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Real VMs, their kept disks, and images. */
final class MachineRoutes {
    private static final int PART_BYTES = 65_536;

    private final @Nullable MachineService machines;

    MachineRoutes(@Nullable MachineService machines) {
        this.machines = machines;
    }

    void addTo(Api api) {
        api.add(
                Operation.of(
                        "POST leases/{id}/reboot",
                        "Reboots a lease's VMs.",
                        "Id",
                        "vm integer Only this one, from 1.",
                        "hard boolean Without asking the guest."),
                request -> {
                    Fields body = request.fields();
                    return machines()
                            .reboot(
                                    request.caller(),
                                    request.number(1),
                                    (int) body.whole("vm", 0, 1, Nodes.MAX_COUNT),
                                    body.flag("hard"))
                            .thenApply(MachineRoutes::id);
                });
        api.add(
                Operation.of("DELETE leases/{id}/disks", "Deletes a finished lease's disks.", "Id"),
                request -> machines()
                        .deleteDisks(request.caller(), request.number(1))
                        .thenApply(MachineRoutes::id));
        api.add(
                Operation.of("GET leases/{id}/disks/{vm}", "A kept disk, as qcow2.", ""),
                request -> machines()
                        .readDisk(request.caller(), request.number(1), request.number(2))
                        .thenApply(this::download));
        api.add(
                Operation.of(
                        "POST images",
                        "Saves a kept disk as a private image.",
                        "Id",
                        "lease integer Whose disk.",
                        "vm integer From 1.",
                        "name string The image's."),
                request -> {
                    Fields body = request.fields();
                    return machines()
                            .saveImage(
                                    request.caller(),
                                    body.get("lease", text -> (int) Values.whole(text, 1, Integer.MAX_VALUE)),
                                    (int) body.whole("vm", 1, 1, Nodes.MAX_COUNT),
                                    body.get("name", text -> text))
                            .thenApply(MachineRoutes::id);
                });
        api.add(
                Operation.of("GET images", "The images that the caller may boot.", "Images"),
                request -> machines()
                        .images(request.caller())
                        .thenApply(images -> Api.ok(Map.of(
                                "images",
                                images.stream().map(MachineRoutes::image).toList()))));
        api.add(
                Operation.of("DELETE images/{name}", "Deletes a private image.", "Id"),
                request -> machines()
                        .deleteImage(request.caller(), request.part(1))
                        .thenApply(MachineRoutes::id));
        addUnclaimedDisks(api);
    }

    private void addUnclaimedDisks(Api api) {
        String host = "host string Needed only if several hosts have a disk of that name.";
        api.add(
                Operation.of("GET unclaimed-disks", "The disks that no lease has, for admins.", "UnclaimedDisks"),
                request -> machines()
                        .unclaimedDisks(request.caller())
                        .thenApply(disks -> Api.ok(Map.of(
                                "disks",
                                disks.stream().map(MachineRoutes::unclaimed).toList()))));
        api.add(
                Operation.of("GET unclaimed-disks/{name}", "One of them, as qcow2.", "", host),
                request -> machines()
                        .readUnclaimed(request.caller(), request.part(1), host(request))
                        .thenApply(this::download));
        api.add(
                Operation.of(
                        "POST unclaimed-disks/{name}/images",
                        "Gives a user a copy, as a private image.",
                        "Id",
                        "user string Who gets it.",
                        "name string The image's.",
                        host),
                request -> machines()
                        .saveUnclaimed(
                                request.caller(),
                                request.part(1),
                                host(request),
                                request.fields().get("user", TokenFile::checkedUser),
                                request.fields().get("name", text -> text))
                        .thenApply(MachineRoutes::id));
        api.add(
                Operation.of("DELETE unclaimed-disks/{name}", "Deletes one of them.", "Id", host),
                request -> machines()
                        .deleteUnclaimed(request.caller(), request.part(1), host(request))
                        .thenApply(MachineRoutes::id));
    }

    private static String host(ApiRequest request) {
        return request.fields().text("host").orElse("");
    }

    private static Map<String, Object> unclaimed(UnclaimedDisks.Disk disk) {
        return new TreeMap<>(
                Map.of("name", disk.name(), "host", disk.host(), "may_be_incomplete", disk.mayBeIncomplete()));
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

    private static Reply id(Object id) {
        return Api.ok(Map.of("id", id));
    }

    private static Map<String, Object> image(Disks.Image image) {
        String name = image.isPrivate() ? image.id().substring(image.id().lastIndexOf('/') + 1) : image.id();
        return new TreeMap<>(Map.of("name", name, "megabytes", image.megabytes(), "private", image.isPrivate()));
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
