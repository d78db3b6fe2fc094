package dev.berth.api.http;

import dev.berth.adapters.store.Backup;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.server.types.files.StreamedFile;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** A copy of the store, taken while it runs. */
@Controller("/v1")
record BackupController(Service service) {
  private static final String SQLITE = "application/vnd.sqlite3";

  /**
   * It holds up writes and takes disk, and free pages may hold deleted objects: not for readers.
   */
  @Api(
      value = "Gives the whole store as of one moment, as a berth.db that --data opens.",
      details = "Writes wait while it is copied, but not while it is sent.",
      access = Access.WRITE,
      media = SQLITE)
  @Get(value = "/backup", produces = MediaType.ALL, headRoute = false)
  @ExecuteOn(Requests.WORKERS)
  StreamedFile take() {
    Backup backup = service.store().backup();
    return new StreamedFile(
            backup.bytes(), MediaType.of(SQLITE), System.currentTimeMillis(), backup.size())
        .attach("berth.db");
  }
}
