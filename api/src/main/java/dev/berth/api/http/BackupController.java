package dev.berth.api.http;

import dev.berth.adapters.store.Backup;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.server.types.files.StreamedFile;
import java.util.concurrent.CompletableFuture;

/** A copy of the store, taken while it runs. */
@Controller("/v1")
final class BackupController {
  private static final String SQLITE = "application/vnd.sqlite3";

  private final Requests requests;

  BackupController(Requests requests) {
    this.requests = requests;
  }

  /**
   * It holds up writes and takes disk, and free pages may hold deleted objects: not for readers.
   */
  @Api(
      value = "Gives the whole store as of one moment, as a berth.db that --data opens.",
      details = "Writes wait while it is copied, but not while it is sent.",
      access = Access.WRITE,
      media = SQLITE)
  @Get(value = "/backup", produces = MediaType.ALL, headRoute = false)
  CompletableFuture<StreamedFile> take() {
    ServedStore store = requests.store();
    return CompletableFuture.supplyAsync(
        () -> {
          Backup backup = store.backup();
          return new StreamedFile(
                  backup.bytes(), MediaType.of(SQLITE), System.currentTimeMillis(), backup.size())
              .attach("berth.db");
        },
        requests.workers());
  }
}
