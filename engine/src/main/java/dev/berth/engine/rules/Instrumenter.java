package dev.berth.engine.rules;

import java.util.HashSet;
import java.util.Set;
import org.drools.model.operators.MatchesOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Adds a {@link Checkpoint} to every method and loop of compiled rules, so that they can stop. */
final class Instrumenter extends ClassVisitor {
  private static final String CHECKPOINT = Type.getInternalName(Checkpoint.class);
  private static final String MATCHES = Type.getInternalName(StoppableMatches.class);

  private final @Nullable String rule;

  private Instrumenter(ClassVisitor next, @Nullable String rule) {
    super(Opcodes.ASM9, next);
    this.rule = rule;
  }

  /** Takes the name of the rule whose condition the class is, if it is one. */
  static byte[] guard(byte[] code, @Nullable String rule) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    new ClassReader(code).accept(new Instrumenter(writer, rule), ClassReader.SKIP_DEBUG);
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] exceptions) {
    MethodVisitor next = super.visitMethod(access, name, descriptor, signature, exceptions);
    // An error in an initializer would leave the class broken for every later run.
    if (name.startsWith("<") || (access & Opcodes.ACC_BRIDGE) != 0) {
      return next;
    }
    boolean entry = rule != null && (name.equals("test") || name.equals("apply"));
    return new MethodVisitor(Opcodes.ASM9, next) {
      private final Set<Label> passed = new HashSet<>();

      @Override
      public void visitCode() {
        super.visitCode();
        if (entry) {
          super.visitLdcInsn(rule);
          super.visitMethodInsn(
              Opcodes.INVOKESTATIC, CHECKPOINT, "enter", "(Ljava/lang/String;)V", false);
        } else {
          addCheckpoint();
        }
      }

      @Override
      public void visitLabel(Label label) {
        passed.add(label);
        super.visitLabel(label);
      }

      @Override
      public void visitJumpInsn(int opcode, Label target) {
        if (passed.contains(target)) {
          addCheckpoint();
        }
        super.visitJumpInsn(opcode, target);
      }

      @Override
      public void visitFieldInsn(int opcode, String owner, String field, String type) {
        if (owner.equals(Type.getInternalName(MatchesOperator.class))) {
          super.visitFieldInsn(opcode, MATCHES, field, Type.getDescriptor(StoppableMatches.class));
        } else {
          super.visitFieldInsn(opcode, owner, field, type);
        }
      }

      @Override
      public void visitMethodInsn(
          int opcode, String owner, String method, String type, boolean ofInterface) {
        if (owner.equals("java/util/regex/Pattern") && method.equals("matcher")) {
          super.visitMethodInsn(
              Opcodes.INVOKESTATIC,
              MATCHES,
              "checked",
              "(Ljava/lang/CharSequence;)Ljava/lang/CharSequence;",
              false);
        }
        if (owner.equals("java/lang/String") && method.equals("matches")) {
          super.visitMethodInsn(
              Opcodes.INVOKESTATIC,
              MATCHES,
              method,
              "(Ljava/lang/String;Ljava/lang/String;)Z",
              false);
        } else {
          super.visitMethodInsn(opcode, owner, method, type, ofInterface);
        }
      }

      private void addCheckpoint() {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, CHECKPOINT, "pass", "()V", false);
      }
    };
  }
}
