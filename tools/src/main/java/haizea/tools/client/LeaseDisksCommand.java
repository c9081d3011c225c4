package haizea.tools.client;

import haizea.config.Console;
import haizea.core.lease.Nodes;
import haizea.formats.io.WholeFile;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-lease-disks}. */
public final class LeaseDisksCommand implements Command {
    @Override
    public String synopsis() {
        return "-l ID (--download FILE | --save-as NAME | --delete) [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Downloads a disk that a finished lease has left, saves it as a private image, or deletes them all.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.forLease()
                .value(null, "vm", "N", "Whose disk, counted from 1. Default: 1.")
                .value(null, "download", "FILE", "Write it to a new file, as qcow2.")
                .value(null, "save-as", "NAME", "Make it an image that only you can boot, with --vmimage NAME.")
                .toggle(null, "delete", "Delete all the lease's disks now.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        if (Stream.of("download", "save-as", "delete").filter(line::hasOption).count() != 1) {
            throw new InputException("give one of --download, --save-as and --delete");
        }
        if (line.hasOption("delete") && line.hasOption("vm")) {
            throw new InputException("--delete takes all the lease's disks, so --vm cannot be given with it");
        }
        long vm = Flags.whole(line, "vm", "1", 1, Nodes.MAX_COUNT);
        Connection server = new Connection(line, console);
        String disks = ClientFlags.leasePath(line) + "/disks";
        if (line.hasOption("delete")) {
            return server.ask("DELETE", disks, null)
                    .print(line, console, () -> console.out().println("The disks are being deleted."));
        }
        if (line.hasOption("save-as")) {
            String name = line.getOptionValue("save-as");
            return server.ask("POST", "images", Map.of("lease", ClientFlags.leaseId(line), "vm", vm, "name", name))
                    .print(line, console, () -> console.out().println("Saved. Boot it with --vmimage " + name + "."));
        }
        return download(server, disks + "/" + vm, line, console);
    }

    /** To the file that {@code --download} names. */
    static int download(Connection server, String path, CommandLine line, Console console) {
        Path file = Values.path(line.getOptionValue("download"));
        long bytes = download(server, path, file);
        return new Answer(new TreeMap<>(Map.of("file", file.toString(), "bytes", bytes)))
                .print(line, console, () -> console.out().println("Wrote " + bytes + " bytes to " + file + "."));
    }

    private static long download(Connection server, String path, Path file) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new InputException(file + " exists already; choose another name");
        }
        try (WholeFile whole = new WholeFile(file, WholeFile.ownerOnly()).removedOnExit();
                InputStream in = server.open(path, Map.of())) {
            long bytes = in.transferTo(whole.stream());
            whole.commit();
            return bytes;
        } catch (IOException e) {
            throw InputException.cannot("download the disk", file, e);
        }
    }
}
