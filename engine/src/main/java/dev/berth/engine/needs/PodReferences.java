package dev.berth.engine.needs;

import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.model.ResourceType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the objects that a pod spec names. */
public final class PodReferences {
  private static final ResourceType CONFIG_MAP = new ResourceType("v1", "ConfigMap");
  private static final ResourceType SECRET = new ResourceType("v1", "Secret");
  private static final ResourceType ACCOUNT = new ResourceType("v1", "ServiceAccount");
  private static final ResourceType CLAIM = new ResourceType("v1", "PersistentVolumeClaim");
  private static final List<String> VOLUME_SECRETS =
      List.of(
          "secret.secretName",
          "azureFile.secretName",
          "csi.nodePublishSecretRef.name",
          "cephfs.secretRef.name",
          "cinder.secretRef.name",
          "flexVolume.secretRef.name",
          "iscsi.secretRef.name",
          "rbd.secretRef.name",
          "scaleIO.secretRef.name",
          "storageos.secretRef.name");

  private final Consumer<Dependency> found;

  PodReferences(Consumer<Dependency> found) {
    this.found = found;
  }

  public static List<Dependency> of(Field podSpec) {
    Set<Dependency> found = new LinkedHashSet<>();
    PodReferences references = new PodReferences(found::add);
    references.account(podSpec.key("serviceAccountName").or(podSpec.key("serviceAccount")));
    podSpec
        .key("imagePullSecrets")
        .items()
        .forEach(each -> references.add(SECRET, each.key("name")));
    for (String list : List.of("initContainers", "containers", "ephemeralContainers")) {
      podSpec.key(list).items().forEach(references::container);
    }
    podSpec.key("volumes").items().forEach(references::volume);
    return List.copyOf(found);
  }

  void account(Field name) {
    if (!name.text().equals("default")) {
      add(ACCOUNT, name);
    }
  }

  void container(Field container) {
    for (Field source : container.key("envFrom").items()) {
      add(CONFIG_MAP, source.at("configMapRef.name"));
      add(SECRET, source.at("secretRef.name"));
    }
    for (Field variable : container.key("env").items()) {
      add(CONFIG_MAP, variable.at("valueFrom.configMapKeyRef.name"));
      add(SECRET, variable.at("valueFrom.secretKeyRef.name"));
    }
  }

  private void volume(Field volume) {
    add(CONFIG_MAP, volume.at("configMap.name"));
    add(CLAIM, volume.at("persistentVolumeClaim.claimName"));
    VOLUME_SECRETS.forEach(path -> add(SECRET, volume.at(path)));
    for (Field source : volume.at("projected.sources").items()) {
      add(CONFIG_MAP, source.at("configMap.name"));
      add(SECRET, source.at("secret.name"));
    }
  }

  private void add(ResourceType type, Field name) {
    if (!name.text().isEmpty()) {
      found.accept(new Dependency(type, name.text(), LabelSelector.ANY));
    }
  }
}
