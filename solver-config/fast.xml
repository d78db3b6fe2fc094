<solver xmlns="https://timefold.ai/xsd/solver"/>
