<?xml version="1.0" encoding="UTF-8"?>
<!-- Keeps looking long after the gains have become rare.
     Berth runs this once for each round of its search; docs/placement.md explains the properties. -->
<solver xmlns="https://timefold.ai/xsd/solver">
  <environmentMode>NO_ASSERT</environmentMode>
  <localSearch>
    <moveIteratorFactory>
      <moveIteratorFactoryClass>dev.berth.engine.search.Moves</moveIteratorFactoryClass>
      <moveIteratorFactoryCustomProperties>
        <property name="attempts" value="30000"/>
        <property name="refinements" value="30000"/>
        <property name="patience" value="40"/>
      </moveIteratorFactoryCustomProperties>
    </moveIteratorFactory>
    <acceptor>
      <lateAcceptanceSize>20</lateAcceptanceSize>
    </acceptor>
    <forager>
      <acceptedCountLimit>1</acceptedCountLimit>
    </forager>
  </localSearch>
</solver>
