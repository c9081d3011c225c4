package haizea.server.store;

import static java.util.Objects.requireNonNull;

import haizea.formats.io.WholeFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names in a store's folder. Files with other names are never touched. */
final class StoreFolder {
    static final String LOCK = "lock";
    static final String RESERVE = "reserve";

    private static final String JOURNAL = "journal-";
    private static final Pattern JOURNALS = Pattern.compile(JOURNAL + "\\d{18}");
    private static final Pattern REPLACEABLE =
            Pattern.compile("(checkpoint|history)-\\d{18}\\.mapdb|\\.manifest\\.\\w+\\.part");

    final Path path;

    StoreFolder(Path path) {
        this.path = path;
    }

    Path journal(long firstRecord) {
        return path.resolve(JOURNAL + padded(firstRecord));
    }

    Path table(String kind, long beforeRecord) {
        return path.resolve(kind + "-" + padded(beforeRecord) + ".mapdb");
    }

    /** The journals' first record numbers, in order. */
    List<Long> journals() throws IOException {
        return names().stream()
                .filter(JOURNALS.asMatchPredicate())
                .map(name -> Long.valueOf(name.substring(JOURNAL.length())))
                .sorted()
                .toList();
    }

    /** Whether a store is yet to be made here. Throws if the place holds something else. */
    boolean isUnused() throws IOException {
        if (!Files.exists(path)) {
            return true;
        }
        if (!Files.isDirectory(path)) {
            throw new IOException("it is a file, and not one of ours");
        }
        if (Files.exists(path.resolve(Manifest.NAME))) {
            return false;
        }
        for (String name : names()) {
            boolean ours = name.equals(LOCK) || JOURNALS.matcher(name).matches();
            if (!(ours && Files.size(path.resolve(name)) == 0)
                    && !name.startsWith(".manifest.")
                    && !name.equals("lost+found")) {
                throw new IOException(
                        "it holds " + name + " but no manifest, so it is damaged or not ours. Nothing was changed");
            }
        }
        return true;
    }

    /** Held until the channel is closed or the process dies. */
    FileChannel lock() throws IOException {
        Files.createDirectories(
                path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        FileChannel channel = openForWriting(path.resolve(LOCK));
        if (channel.tryLock() == null) {
            channel.close();
            throw new IOException("another server is using it");
        }
        return channel;
    }

    void create() throws IOException {
        new Journal(journal(1), new Journal.End(1, 0, true)).close();
        Manifest.EMPTY.write(path);
        WholeFile.syncFolder(requireNonNull(path.toAbsolutePath().getParent()));
    }

    /** Deletes what a checkpoint replaced, and what an unfinished one left. */
    void tidy(Manifest manifest) throws IOException {
        Set<String> needed = manifest.tables().stream().map(LeaseTable::name).collect(Collectors.toSet());
        for (String name : names()) {
            if (REPLACEABLE.matcher(name).matches() && !needed.contains(name)) {
                Files.deleteIfExists(path.resolve(name));
            }
        }
        for (long first : journals()) {
            if (first < manifest.firstRecord()) {
                Files.deleteIfExists(journal(first));
            }
        }
    }

    static FileChannel openForWriting(Path file) throws IOException {
        return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }

    static void write(FileChannel file, long position, byte[] bytes) throws IOException {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
            file.write(rest, position + rest.position());
        }
    }

    static void sync(Path file) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    private List<String> names() throws IOException {
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> String.valueOf(file.getFileName())).toList();
        }
    }

    private static String padded(long number) {
        return "0".repeat(18 - Long.toString(number).length()) + number;
    }
}
