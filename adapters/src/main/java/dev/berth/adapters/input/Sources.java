package dev.berth.adapters.input;

import dev.berth.adapters.input.document.Document;
import dev.berth.adapters.input.document.DocumentReader;
import dev.berth.adapters.input.document.UnreadableException;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipException;

/** Opens sources and walks folders. A file that is reached twice is read once. */
final class Sources {
  private static final Pattern READABLE =
      Pattern.compile("(?i).*\\.(ya?ml|json|jsonl|ndjson)(\\.gz)?");

  private final DocumentReader reader = new DocumentReader();
  private final Set<Path> seen = new HashSet<>();
  private final DocumentClassifier classifier;
  private final Findings findings;

  /** Whether the current source reached something that was read before. */
  private boolean overlapped;

  private Sources(MemberNodes nodes, Findings findings) {
    this.classifier = new DocumentClassifier(findings, nodes);
    this.findings = findings;
  }

  /** The sources' objects, but for the Nodes and their Pods, which go to {@code nodes}. */
  static Inventory read(List<Source> sources, MemberNodes nodes, Findings findings) {
    Sources reader = new Sources(nodes, findings);
    sources.forEach(reader::read);
    return reader.classifier.finish();
  }

  private void read(Source source) {
    int before = classifier.documents();
    open(source);
    if (classifier.documents() == before && source.parsed() == null && !overlapped) {
      boolean folder = source.path() != null && Files.isDirectory(source.path());
      String lack = folder ? ".yaml, .yml or .json file with an object" : "object";
      findings.warn(source.name() + " has no " + lack + " in it");
    }
  }

  private void open(Source source) {
    overlapped = false;
    Consumer<Document> sink = document -> classifier.accept(source.name(), document, false);
    try {
      if (source.path() != null) {
        read(source.path(), false);
      } else if (source.stream() != null) {
        reader.read(source.name(), source.stream(), source.limit(), sink);
      } else if (source.parsed() != null) {
        reader.read(source.parsed(), sink);
      }
    } catch (IOException failed) {
      refuse(source.name(), failed);
    }
  }

  private void read(Path path, boolean inFolder) {
    String name = path.toString();
    try {
      if (Files.isDirectory(path)) {
        if (isNew(path)) {
          folder(path);
        }
      } else if (!Files.isRegularFile(path) || isNew(path)) {
        DocumentReader.checkSize(Files.size(path));
        DocumentQueue queue =
            new DocumentQueue(document -> classifier.accept(name, document, inFolder));
        try {
          // Unlike a channel's stream, this one can read a pipe such as <(helm template).
          reader.read(name, new FileInputStream(readable(path).toFile()), queue);
        } finally {
          queue.drain();
        }
      }
    } catch (IOException failed) {
      refuse(name, failed);
    }
  }

  private static Path readable(Path path) throws AccessDeniedException {
    if (!Files.isReadable(path)) {
      throw new AccessDeniedException(path.toString());
    }
    return path;
  }

  private boolean isNew(Path path) throws IOException {
    boolean isNew = seen.add(path.toRealPath());
    overlapped |= !isNew;
    return isNew;
  }

  private void folder(Path folder) throws IOException {
    List<Path> children;
    try (Stream<Path> listing = Files.list(folder)) {
      children = listing.filter(Sources::wanted).sorted().toList();
    }
    children.forEach(child -> read(child, true));
  }

  private static boolean wanted(Path child) {
    boolean special = Files.exists(child) && !Files.isRegularFile(child);
    return !hidden(child) && (Files.isDirectory(child) || (hasKnownEnding(child) && !special));
  }

  static boolean hidden(Path path) {
    return String.valueOf(path.getFileName()).startsWith(".");
  }

  static boolean hasKnownEnding(Path file) {
    return READABLE.matcher(String.valueOf(file.getFileName())).matches();
  }

  private void refuse(String file, IOException failed) {
    String message;
    if (failed instanceof UnreadableException) {
      message = String.valueOf(failed.getMessage());
    } else if (failed instanceof NoSuchFileException) {
      message = "no such file or folder";
    } else if (failed instanceof AccessDeniedException) {
      message = "cannot be read: permission denied";
    } else if (failed instanceof ZipException || failed instanceof EOFException) {
      message = "is a damaged or unfinished gzip file";
    } else if (failed instanceof FileSystemException system) {
      message = "cannot be read: " + system.getReason();
    } else {
      message = "cannot be read: " + failed.getMessage();
    }
    findings.reject(new Problem(file, "", "", message));
    if (failed instanceof UnreadableException unreadable && unreadable.endsReading()) {
      findings.throwIfRejected();
    }
  }
}
